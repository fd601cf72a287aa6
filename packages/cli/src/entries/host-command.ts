import { runHostCommand } from '@hive-mind/installer';
import { FEATURES } from '../features.js';
import { packageHost } from './package-host.js';

void runHostCommand(packageHost, FEATURES);
