import { join } from 'node:path';
import {
  asArray,
  asRecord,
  type Env,
  errorCode,
  GATEWAY_VARIABLE,
  runProcess,
} from '@hive-mind/shim-core/internal';
import { type Finding, ok, problem } from './findings.js';
import type { ServerCommand } from './mcp-description.js';
import { inScratchFolder } from './rehearsal.js';
import { requestLines, resultIn } from './server-session.js';

const TIMEOUT_MS = 20_000;

/** Starts the server as its host would, but on a scratch data folder, and asks for its tools. */
export function proveServer({ command, args }: ServerCommand, env: Env): Promise<Finding> {
  return inScratchFolder(async (cwd) => {
    const { stdout, stderr } = await runProcess(command, args, {
      cwd,
      env: { ...env, HIVE_MIND_DATA_DIR: join(cwd, 'data'), [GATEWAY_VARIABLE]: undefined },
      input: requestLines('tools/list'),
      timeoutMs: TIMEOUT_MS,
    }).catch((error: unknown) => ({ stdout: '', stderr: `${command} did not start (${errorCode(error)}).` }));
    const tools = asArray(resultIn(stdout).tools);
    return tools.some((tool) => asRecord(tool).name === 'recall_memory')
      ? ok(`The MCP server starts, and offers ${tools.length} tools.`)
      : problem(`The MCP server did not list its tools. ${stderr.trim().split('\n')[0]}`.trim());
  });
}
