import { serveConsole } from '@hive-mind/web/server';
import { FEATURES } from '../features.js';
import { HOST_PROFILES } from '../hosts.js';

serveConsole(FEATURES, HOST_PROFILES);
