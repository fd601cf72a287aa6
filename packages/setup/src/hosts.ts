import { host as claudeCode } from '@hive-mind/claude-code-hooks';
import { host as codex } from '@hive-mind/codex-hooks';
import { installedHosts } from '@hive-mind/core';
import { host as cursor } from '@hive-mind/cursor-hooks';
import { host as gemini } from '@hive-mind/gemini-hooks';
import { host as hermes } from '@hive-mind/hermes-hooks';
import {
  type Choices,
  type Detection,
  detectHost,
  type Host,
  isInstalled,
  readSite,
} from '@hive-mind/installer';
import { UsageError } from '@hive-mind/kit';
import { host as openClaw } from '@hive-mind/openclaw-hooks';
import { host as opencode } from '@hive-mind/opencode-hooks';
import { resolveDataDir } from '@hive-mind/shim-core/internal';
import { MCP_HOSTS } from './mcp-hosts.js';

/** Cursor comes before Claude Code, whose install warns if Cursor has no hooks of its own. */
export const HOSTS: readonly Host[] = [
  cursor,
  claudeCode,
  codex,
  gemini,
  opencode,
  openClaw,
  hermes,
  ...MCP_HOSTS,
];

export interface FoundHost {
  host: Host;
  detection: Detection;
}

export function hostsNamed(ids: string[]): Host[] {
  return ids.map((id) => {
    const host = HOSTS.find((candidate) => candidate.id === id);
    if (!host)
      throw new UsageError(
        `There is no host "${id}". There are: ${HOSTS.map((known) => known.id).join(', ')}.`,
      );
    return host;
  });
}

export async function findHosts({ mcp }: Choices): Promise<FoundHost[]> {
  const candidates = HOSTS.filter(({ kind }) => kind !== 'mcp' || mcp !== false);
  const all = await Promise.all(
    candidates.map(async (host) => ({ host, detection: await detectHost(host) })),
  );
  return all.filter(({ detection }) => detection.present);
}

/** Those with our hooks in their config, or with a record that says they should have. */
export function hostsInUse(): Host[] {
  return HOSTS.filter((host) => {
    if (installedHosts(resolveDataDir()).some(({ name }) => name === host.id)) return true;
    try {
      return isInstalled(readSite(host));
    } catch {
      return false;
    }
  });
}
