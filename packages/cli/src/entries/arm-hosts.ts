// The installers are a bundle of their own, which only a new trigger loads.
import { armHosts } from '@hive-mind/installer';
import { HOOKED_HOSTS } from '../hosts.js';

export const arm = armHosts.bind(undefined, HOOKED_HOSTS);
