import { hostApi } from '@hive-mind/installer';
import { FEATURES } from '../features.js';
import { packageHost } from './package-host.js';

export const { install, uninstall, verify, status } = hostApi(packageHost, FEATURES);
