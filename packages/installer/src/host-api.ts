import type { Upkeep } from '@hive-mind/core';
import type { Report } from './findings.js';
import type { Host } from './host.js';
import { type InstallOptions, installHost } from './install.js';
import type { ScopeOptions } from './sites/installs.js';
import { type HostStatus, hostStatus } from './status.js';
import { type UninstallOptions, uninstallHost } from './uninstall.js';
import { verifyHost } from './verify.js';

/** What every host's package exports. */
export interface HostApi {
  install(options?: InstallOptions): Promise<Report>;
  uninstall(options?: UninstallOptions): Promise<Report>;
  verify(options?: ScopeOptions): Promise<Report>;
  status(options?: ScopeOptions): Promise<HostStatus>;
}

export function hostApi(host: Host, features: readonly Upkeep[]): HostApi {
  return {
    install: (options) => installHost(host, features, options),
    uninstall: (options) => uninstallHost(host, features, options),
    verify: (options) => verifyHost(host, features, options),
    status: (options) => hostStatus(host, features, options),
  };
}
