// What other programs need of the installer. It is a file of its own, so that they load it only when they ask.
import { armHosts, checkHosts } from '@hive-mind/installer';
import { HOOKED_HOSTS } from '../hosts.js';
import { MCP_HOSTS } from '../mcp-hosts.js';

export const arm = armHosts.bind(undefined, HOOKED_HOSTS);
export const check = checkHosts.bind(undefined, [...HOOKED_HOSTS, ...MCP_HOSTS]);
