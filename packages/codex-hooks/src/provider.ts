// A one-shot call ignores the user's config, and must still go to the provider that they chose, with their login.
import { join } from 'node:path';
import {
  asRecord,
  asString,
  type Env,
  isRecord,
  type JsonObject,
  readIfExists,
} from '@hive-mind/shim-core/internal';
import { codexHome } from './history.js';
import { parseToml } from './toml.js';

const CARRIED =
  `model model_provider openai_base_url chatgpt_base_url oss_provider cli_auth_credentials_store forced_login_method forced_chatgpt_workspace_id`.split(
    ' ',
  );

/** As `-c` takes a value. JSON's strings, numbers and flags are TOML's too. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(',')}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const entries = Object.entries(value).filter(([, each]) => each !== undefined);
  return `{${entries.map(([key, each]) => `${JSON.stringify(key)}=${inline(each)}`).join(',')}}`;
}

/** Anyone on the machine can read a command line, so a token or a header goes by the environment. */
function withoutSecrets({ experimental_bearer_token: token, http_headers, ...table }: JsonObject): {
  table: JsonObject;
  env: Env;
} {
  const headers = Object.entries(asRecord(http_headers)).map(([name, value], at) => ({
    name,
    value: String(value),
    variable: `HIVE_MIND_CODEX_HEADER_${at}`,
  }));
  const env: Env = Object.fromEntries(headers.map(({ variable, value }) => [variable, value]));
  if (headers.length > 0)
    table.env_http_headers = {
      ...Object.fromEntries(headers.map(({ name, variable }) => [name, variable])),
      ...asRecord(table.env_http_headers),
    };
  if (token && !table.env_key) {
    table.env_key = 'HIVE_MIND_CODEX_TOKEN';
    env.HIVE_MIND_CODEX_TOKEN = String(token);
  }
  return { table, env };
}

export function providerOf(env: Env, model?: string): { name: string; settings: string[]; env: Env } {
  const path = join(codexHome(env), 'config.toml');
  const file = parseToml(readIfExists(path)?.replace(/^\ufeff/, '') ?? '', path);
  const config: JsonObject = {
    ...file,
    ...asRecord(asRecord(file.profiles)[asString(file.profile) ?? '']),
    ...(model && { model }),
  };
  const id = asString(config.model_provider) ?? 'openai';
  const own = asRecord(config.model_providers)[id];
  const hidden = withoutSecrets(asRecord(own));
  const url = asString(hidden.table.base_url ?? (id === 'openai' ? config.openai_base_url : undefined));
  return {
    name: url && URL.canParse(url) ? new URL(url).origin : id === 'openai' ? 'OpenAI' : id,
    settings: [
      ...CARRIED.filter((key) => config[key] !== undefined).map((key) => `${key}=${inline(config[key])}`),
      ...(own ? [`model_providers=${inline({ [id]: hidden.table })}`] : []),
    ],
    env: hidden.env,
  };
}
