import { FEATURES } from '@hive-mind/cli';
import { hostApi } from '@hive-mind/installer';
import { host } from './host.js';

export { host };
export const { install, uninstall, verify, status } = hostApi(host, FEATURES);
