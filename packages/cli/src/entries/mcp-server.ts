// The SDK is large, so the server is a bundle of its own that no other command has to read.

import type { DataFolder } from '@hive-mind/core';
import { dataFolder } from '@hive-mind/kit';
import type { ServerOptions } from '@hive-mind/mcp-server';
import { serveStdio } from '@hive-mind/mcp-server/stdio';
import { FEATURES } from '../features.js';
import { HOST_PROFILES } from '../hosts.js';

export const startServer = (options: Omit<ServerOptions, keyof DataFolder | 'hosts'>): Promise<void> =>
  serveStdio({ ...dataFolder(FEATURES), hosts: HOST_PROFILES, ...options });
