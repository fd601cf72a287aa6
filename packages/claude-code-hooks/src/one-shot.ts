import { UserError } from '@hive-mind/core';
import { type OneShot, Unavailable } from '@hive-mind/learn';
import { asRecord, asString, parseObject } from '@hive-mind/shim-core/internal';

export const PROVIDER = 'Anthropic, or the model provider that Claude Code is set to use';

/** Not `--bare`, which ignores the user's login. `--safe-mode` leaves out hooks, plugins and CLAUDE.md. */
const ALONE = [
  '-p',
  '--safe-mode',
  '--tools',
  '',
  '--strict-mcp-config',
  '--disable-slash-commands',
  '--no-session-persistence',
];

const ENV = {
  // Without it, an `@path` in the prompt sends that file, even with no tools.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  // By default it would retry a rate limit for minutes.
  CLAUDE_CODE_MAX_RETRIES: '1',
  // A hook may have started us, and this call is no part of that session.
  CLAUDECODE: undefined,
  CLAUDE_CODE_ENTRYPOINT: undefined,
  CLAUDE_CODE_SSE_PORT: undefined,
};

const COUNTED = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens'];

export const oneShot: OneShot = {
  program: 'claude',
  recipient: () => PROVIDER,
  providerVariables:
    /^(?:ANTHROPIC_|CLAUDE_CONFIG_DIR|CLAUDE_CODE_(?:OAUTH_TOKEN|USE_(?:BEDROCK|VERTEX|FOUNDRY)))/,
  async ask({ role, prompt, schema, model = 'sonnet' }, { run }) {
    const asking = [
      `--model=${model}`,
      '--system-prompt',
      role,
      '--output-format',
      'json',
      '--json-schema',
      JSON.stringify(schema),
    ];
    const { stdout, stderr } = await run([...ALONE, ...asking], { input: prompt, env: ENV });
    if (/unknown option/.test(stderr)) throw new Unavailable('Learning needs Claude Code 2.1.205 or later.');
    // Its `subtype` says "success" even when no one is logged in.
    const { is_error, result, structured_output, usage } = parseObject(stdout) ?? { is_error: true };
    if (is_error) throw new UserError(`Claude Code says: ${asString(result) ?? (stderr || 'nothing')}`);
    const tokens = COUNTED.reduce((sum, name) => sum + (Number(asRecord(usage)[name]) || 0), 0);
    return {
      text: structured_output ? JSON.stringify(structured_output) : (asString(result) ?? ''),
      tokens: tokens || undefined,
    };
  },
};
