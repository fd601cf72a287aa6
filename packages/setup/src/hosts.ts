import { HOOKED_HOSTS, MCP_HOSTS } from '@hive-mind/cli';
import { type Choices, type Detection, detectHost, type Host } from '@hive-mind/installer';
import { UsageError } from '@hive-mind/kit';

export const HOSTS: readonly Host[] = [...HOOKED_HOSTS, ...MCP_HOSTS];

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
