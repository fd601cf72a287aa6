// Codex runs a hook only after the user has trusted it. We read that trust, and never write it.
import { createHash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { type Finding, type Inspection, type InstalledHook, problem } from '@hive-mind/installer';
import { asRecord, type JsonObject, readIfExists, realPath } from '@hive-mind/shim-core/internal';
import { parse } from 'smol-toml';

const DEFAULT_TIMEOUT_SECONDS = 600;
const EVENTS_WITHOUT_MATCHER = ['UserPromptSubmit', 'Stop', 'Interrupt'];

const snakeCase = (event: string) => event.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();

/** As Codex computes it: over compact JSON with sorted keys. */
function trustedHash({ event, entry, group }: InstalledHook): string {
  const {
    additionalContextLimit,
    async = false,
    command,
    statusMessage,
    timeout = DEFAULT_TIMEOUT_SECONDS,
  } = entry;
  const identity = {
    event_name: snakeCase(event),
    hooks: [{ additionalContextLimit, async, command, statusMessage, timeout, type: 'command' }],
    matcher: EVENTS_WITHOUT_MATCHER.includes(event) ? undefined : group.matcher,
  };
  return `sha256:${createHash('sha256').update(JSON.stringify(identity)).digest('hex')}`;
}

export function inspectTrust({ env, configPath, hooks }: Inspection): Finding[] {
  const tomlPath = join(dirname(configPath), 'config.toml');
  let toml: JsonObject;
  try {
    toml = parse(readIfExists(tomlPath)?.trimStart() ?? '', { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    return [
      problem(
        `${tomlPath}, line ${asRecord(error).line}, does not parse, so we cannot tell if the hooks are trusted.`,
      ),
    ];
  }
  const features = asRecord(toml.features);
  if ((features.hooks ?? features.codex_hooks) === false)
    return [problem(`[features] in ${tomlPath} turns hooks off.`)];

  // Codex resolves links in CODEX_HOME, but not in its default folder.
  const file = env.CODEX_HOME ? join(realPath(dirname(configPath)), basename(configPath)) : configPath;
  const states = asRecord(asRecord(toml.hooks).state);
  const idle = hooks.filter((hook) => {
    const state = asRecord(states[[file, snakeCase(hook.event), ...hook.position].join(':')]);
    return state.trusted_hash !== trustedHash(hook) || state.enabled === false;
  });
  // Older versions never ask about this one, and the next prompt makes up for it.
  if (idle.every(({ event }) => event === 'Interrupt')) return [];
  const events = [...new Set(idle.map(({ event }) => event))].join(', ');
  return [
    problem(
      `Codex will not run these hooks while they are untrusted or disabled: ${events}. Start \`codex\`, and trust them when it asks, or under /hooks.`,
    ),
  ];
}
