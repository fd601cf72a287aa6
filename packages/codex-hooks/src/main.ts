import { FEATURES } from '@hive-mind/cli';
import { runHostCommand } from '@hive-mind/installer';
import { host } from './host.js';

void runHostCommand(host, FEATURES);
