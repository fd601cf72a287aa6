import type { Env } from '@hive-mind/shim-core/internal';
import { type Choices, withExtras } from '../extras/with-extras.js';
import type { Finding } from '../findings.js';
import type { Host } from '../host.js';
import type { VariantChoices } from '../variants.js';
import { hookSite } from './hook-site.js';
import { mcpSite } from './mcp-site.js';
import { pluginSite } from './plugin-site.js';
import type { BareSite, Site } from './site.js';

export interface HostOptions {
  /** Where `HOME`, `PATH` and the host's own variables are read. Defaults to this process's. */
  env?: Env;
  onStep?(step: Finding): void;
}

function bareSite(host: Host, env: Env, choices: VariantChoices): BareSite {
  if (host.kind === 'mcp') return mcpSite(host, env);
  return host.kind === 'plugin' ? pluginSite(host, env, choices) : hookSite(host, env, choices);
}

/** Throws a `UserError` if a file of the host's does not parse. */
export function readSite(host: Host, env: Env = process.env, choices: Choices & VariantChoices = {}): Site {
  const site = withExtras(host, bareSite(host, env, choices), choices);
  return { ...site, player: (scratch) => site.player({ server: site.server.command, ...scratch }) };
}

/** The folder under `runtime/` whose code the host runs. */
export const runtimeName = ({ kind, id }: Host): string => (kind === 'mcp' ? 'hive-mind-cli' : id);
