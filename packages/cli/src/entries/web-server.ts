import { serveConsole } from '@hive-mind/web/server';
import { FEATURES } from '../features.js';

serveConsole(FEATURES);
