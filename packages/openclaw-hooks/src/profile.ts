import type { HostProfile } from '@hive-mind/engine';
import { openClawHistory } from './history.js';
import { OPENCLAW } from './traits.js';

export const profile: HostProfile = {
  id: OPENCLAW.source,
  name: 'OpenClaw',
  colour: 'pink',
  traits: OPENCLAW.traits,
  history: openClawHistory,
  hasGuests: true,
};
