// Other agents read Claude Code's config, and run its hooks and servers. They must not get what is limited to it.
import { asString, type Env, type JsonObject } from '@hive-mind/shim-core/internal';
import { CLAUDE_CODE } from './traits.js';

/** The variables that they set for a hook. */
const VARIABLES = { devin: 'DEVIN_PROJECT_DIR', grok: 'GROK_HOOK_EVENT', continue: 'CONTINUE_PROJECT_DIR' };
/** How they name themselves to an MCP server. */
const CLIENTS = {
  devin: /devin/i,
  grok: /grok/i,
  continue: /^continue/i,
  cursor: /cursor/i,
  windsurf: /windsurf|codeium/i,
  vscode: /visual studio code|vs ?code|code - oss|vscodium/i,
  unknown: /copilot|^rmcp$/i,
};
const namedByVariable = (env: Env) => Object.entries(VARIABLES).find(([, name]) => env[name])?.[0];

/** The host that sent a hook's payload. A payload that Claude Code could not have written is a stranger's. */
export function senderOf(payload: JsonObject, env: Env): string {
  // One agent inherits the variables of another that started it, but has a session of its own.
  if (payload.session_id === env.CLAUDE_CODE_SESSION_ID) return CLAUDE_CODE.source;
  const named = namedByVariable(env);
  if (named) return named;
  const transcript = asString(payload.transcript_path) ?? '';
  if (/copilot-chat/i.test(transcript)) return 'vscode';
  // Claude Code always names its folder, keeps JSON Lines, and dates no payload. VS Code and Copilot do.
  const isOwn =
    'cwd' in payload && !('timestamp' in payload) && (!transcript || transcript.endsWith('.jsonl'));
  return isOwn ? CLAUDE_CODE.source : 'unknown';
}

/** Devin sends no `cwd`, and without a folder no exclusion would hold. */
export const folderOf = ({ cwd }: JsonObject, env: Env): string =>
  asString(cwd) || env.DEVIN_PROJECT_DIR || env.CLAUDE_PROJECT_DIR || process.cwd();

export function borrowerOf(client: string, env: Env = process.env): string | undefined {
  if (client === CLAUDE_CODE.source || env.HIVE_MIND_REHEARSAL) return undefined;
  return Object.entries(CLIENTS).find(([, name]) => name.test(client))?.[0] ?? namedByVariable(env);
}
