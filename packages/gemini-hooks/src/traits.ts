import type { HostIdentity } from '@hive-mind/shim-core/internal';

export const GEMINI: HostIdentity = {
  source: 'gemini',
  traits: {
    instructionFiles: [['GEMINI.md']],
    // What it is given at session start is lost on /clear and on resume, and headless it takes the first prompt along.
    briefing: 'first-prompt',
    oneSessionPerProcess: true,
  },
};
