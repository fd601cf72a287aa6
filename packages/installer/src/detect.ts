import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { asString, type Env, parseObject, readIfExists, runProcess } from '@hive-mind/shim-core/internal';
import semver from 'semver';
import { type Finding, ok, problem, warning } from './findings.js';
import type { Host } from './host.js';

const VERSION_TIMEOUT_MS = 10_000;

export interface Detection {
  present: boolean;
  version?: string;
}

async function askVersion(program: string, env: Env, prints = /./): Promise<string | undefined> {
  // On Windows, npm installs commands as .cmd files, which only a shell can start.
  const shell = process.platform === 'win32';
  const run = runProcess(shell ? `${program} --version` : program, shell ? [] : ['--version'], {
    env,
    shell,
    timeoutMs: VERSION_TIMEOUT_MS,
  });
  const result = await run.catch(() => undefined);
  return result?.code === 0 && prints.test(result.stdout)
    ? /\d+\.\d+\.\d+/.exec(result.stdout)?.[0]
    : undefined;
}

/** A host used only through an editor's extension has a config folder, and no command on PATH. */
export async function detectHost(host: Host, env: Env = process.env): Promise<Detection> {
  if (host.kind === 'mcp') return { present: existsSync(host.home(env)) };
  for (const program of host.version.programs) {
    const version = await askVersion(program, env, host.version.prints);
    if (version) return { present: true, version };
  }
  for (const manifest of host.version.manifests?.(env) ?? []) {
    const version = asString(parseObject(readIfExists(manifest) ?? '')?.version);
    if (version) return { present: true, version };
  }
  return { present: existsSync(host.kind === 'plugin' ? host.home(env) : dirname(host.configPath(env))) };
}

/** A problem here is one that `--force` overrides. */
export function judgeVersion(host: Host, { present, version }: Detection): Finding {
  const { name } = host;
  if (host.kind === 'mcp')
    return present
      ? ok(`Found ${name}.`)
      : warning(`${name} was not found. It will have the tools once it is installed.`);
  const { minimum, known } = host.version;
  if (!present) return warning(`${name} was not found. The hooks will work once it is installed.`);
  if (!version) return warning(`Found ${name}'s folder, but could not tell its version.`);
  if (known.includes(version)) return ok(`Found ${name} ${version}.`);
  const latest = known.at(-1) ?? '';
  if (!minimum || !semver.valid(version)) {
    return warning(`${name} ${version} is not a version whose hooks we know: ${known.join(', ')}.`);
  }
  if (semver.lt(version, minimum))
    return problem(`${name} ${version} is too old: the hooks need ${minimum} or later.`);
  if (semver.major(version) > semver.major(latest)) {
    return problem(
      `${name} ${version} is a new major version, and its hooks may differ. We tested ${latest}.`,
    );
  }
  if (semver.gt(version, latest))
    return warning(`${name} ${version} is newer than ${latest}, the latest that we tested.`);
  return ok(`Found ${name} ${version}.`);
}
