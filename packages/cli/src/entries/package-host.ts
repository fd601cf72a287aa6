import type { HookedHost } from '@hive-mind/installer';
import { HOOKED_HOSTS } from '../hosts.js';

/** Every host's package is published with the same command and library. The build says whose these are. */
declare const HOST_ID: string;

export const packageHost = HOOKED_HOSTS.find(({ id }) => id === HOST_ID) as HookedHost;
