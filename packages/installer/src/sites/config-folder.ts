// Environment variables can move a host's config. They are recorded, so that any shell can find an install again.
import { resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ConfigFolder } from '@hive-mind/core';
import type { Env } from '@hive-mind/shim-core/internal';
import type { Host } from '../host.js';
import { readSite } from './read-site.js';
import type { Site } from './site.js';

/** These say whose install it is, and so are the caller's to give. */
const NOT_RECORDED = ['HOME', 'USERPROFILE', 'HIVE_MIND_DATA_DIR'];

/** Whichever variables the host's description reads to find its files. */
function variablesOf(host: Host, { env, edits }: Site): ConfigFolder['variables'] {
  const variables: ConfigFolder['variables'] = {};
  const leadsToFile = (path: string) => edits.some(({ file }) => (file.path + sep).startsWith(path + sep));
  const watched = new Proxy(env, {
    get(_, name: string) {
      const value = env[name];
      if (!NOT_RECORDED.includes(name))
        variables[name] = value && leadsToFile(resolve(value)) ? resolve(value) : (value ?? null);
      return value;
    },
  });
  readSite(host, watched);
  return variables;
}

/** The earlier folders, and then this one. */
export function withConfigFolder(earlier: ConfigFolder[] = [], host: Host, site: Site): ConfigFolder[] {
  const folder = { variables: variablesOf(host, site), mcp: site.server.isWanted };
  return [...earlier.filter(({ variables }) => !isDeepStrictEqual(variables, folder.variables)), folder];
}

/** `env`, changed to lead to a folder. */
export function envAt({ variables }: ConfigFolder, env: Env): Env {
  const recorded = Object.entries(variables).map(([name, value]) => [name, value ?? undefined]);
  return { ...env, ...Object.fromEntries(recorded) };
}
