// Codex has no flag for "no tools", so each source of one is turned off.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@hive-mind/core';
import { type OneShot, Unavailable } from '@hive-mind/learn';
import { asArray, asRecord, asString, type JsonObject, parseObject } from '@hive-mind/shim-core/internal';
import { codexHome } from './history.js';
import { providerOf } from './provider.js';

const ALONE =
  'exec --ephemeral --skip-git-repo-check --ignore-user-config --ignore-rules -s read-only --color never --json'.split(
    ' ',
  );
const FEATURES =
  `hooks shell_tool unified_exec view_image apps plugins goals image_generation sleep_tool tool_suggest memories shell_snapshot`.split(
    ' ',
  );
const SETTINGS = [
  'web_search=disabled',
  'agents.enabled=false',
  'project_doc_max_bytes=0',
  'skills.include_instructions=false',
  'include_environment_context=false',
  'include_permissions_instructions=false',
  'tools.experimental_request_user_input.enabled=false',
];
/** A model's entry in the catalog brings tools of its own. */
const WITHOUT_TOOLS = {
  tool_mode: null,
  multi_agent_version: null,
  apply_patch_tool_type: null,
  shell_type: 'disabled',
  supports_search_tool: false,
  experimental_supported_tools: [],
};

function replyIn(stdout: string, stderr: string) {
  const events = stdout.split('\n').flatMap<JsonObject>((line) => parseObject(line) ?? []);
  const end = events.findLast(({ type }) => type === 'turn.completed' || type === 'turn.failed');
  if (end?.type !== 'turn.completed')
    throw new UserError(
      `Codex says: ${asString(asRecord(end?.error).message) ?? stderr.trim().split('\n').at(-1)}`,
    );
  const message = events.map(({ item }) => asRecord(item)).findLast(({ type }) => type === 'agent_message');
  const { input_tokens, output_tokens } = asRecord(end.usage);
  return {
    text: asString(message?.text) ?? '',
    tokens: Number(input_tokens) + Number(output_tokens) || undefined,
  };
}

export const oneShot: OneShot = {
  program: 'codex',
  providerVariables: /^(?:OPENAI_|CODEX_(?:HOME|API_KEY))/,
  recipient(env) {
    // No setting keeps this file out of a request.
    const own = ['AGENTS.override.md', 'AGENTS.md']
      .map((name) => join(codexHome(env), name))
      .find(existsSync);
    return `${providerOf(env).name}, through Codex${own ? `, which adds ${own} to each` : ''}`;
  },
  async ask({ role, prompt, strictSchema, model }, { run, write }, env) {
    const models = asArray(parseObject((await run(['debug', 'models', '--bundled'])).stdout)?.models);
    if (models.length === 0)
      throw new Unavailable('This version of Codex cannot be asked without its tools. Upgrade it.');
    // To disable a feature that this version does not know is fatal.
    const known = (await run(['features', 'list'])).stdout.split('\n').map((line) => line.split(' ')[0]);
    const catalog = { models: models.map((each) => ({ ...asRecord(each), ...WITHOUT_TOOLS })) };
    const provider = providerOf(env, model);
    const settings = [
      ...provider.settings,
      ...SETTINGS,
      `model_instructions_file=${JSON.stringify(write('instructions.md', role))}`,
      `model_catalog_json=${JSON.stringify(write('catalog.json', JSON.stringify(catalog)))}`,
    ];
    const args = [
      ...ALONE,
      ...FEATURES.filter((name) => known.includes(name)).flatMap((name) => ['--disable', name]),
      ...settings.flatMap((setting) => ['-c', setting]),
      ...['--output-schema', write('schema.json', JSON.stringify(strictSchema)), '-'],
    ];
    const { stdout, stderr } = await run(args, { input: prompt, env: provider.env });
    return replyIn(stdout, stderr);
  },
};
