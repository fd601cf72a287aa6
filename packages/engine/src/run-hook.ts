import { spareCopy, type Upkeep } from '@hive-mind/core';
import { wikiTakeDown } from '@hive-mind/knowledge';
import { backgroundLearning } from '@hive-mind/learn';
import {
  describeError,
  type EngineBridge,
  type EngineCall,
  resolveDataDir,
  runStdinHook,
  type StdinHook,
  writeStdout,
} from '@hive-mind/shim-core/internal';
import { backgroundSync } from '@hive-mind/sync';
import { answerActionCall, answerCall, answerPromptCall, answerTurnCall } from './answer.js';

/** Of the features, only the parts that a hook can set off. It must start fast, so it carries no more. */
export const HOOK_FEATURES: readonly Upkeep[] = [spareCopy, wikiTakeDown, backgroundLearning, backgroundSync];

const answerHere = (dataDir: string, call: EngineCall) =>
  answerCall({ dataDir, features: HOOK_FEATURES }, call);

/** Nothing if the hooks were installed with `--cli-path`. The lifecycle then goes through that program. */
function bridgeTo(answer: typeof answerHere): EngineBridge | undefined {
  return process.env.HIVE_MIND_CLI ? undefined : { call: async (call) => answer(resolveDataDir(), call) };
}

export const engineBridge = (): EngineBridge | undefined => bridgeTo(answerHere);

export function runHook(hook: StdinHook): void {
  void runStdinHook({
    ...hook,
    bridge: bridgeTo((dataDir, call) => answerTurnCall({ dataDir, features: HOOK_FEATURES }, call)),
  });
}

export function runActionHook(hook: StdinHook): void {
  void runStdinHook({ ...hook, bridge: bridgeTo(answerActionCall) });
}

export function runPromptHook(hook: StdinHook): void {
  void runStdinHook({ ...hook, bridge: bridgeTo(answerPromptCall) });
}

/** The other end of a plugin's bridge: a call on each line of stdin, and its reply on a line of stdout. */
export function runEngine(): void {
  // Loaded late, since no other hook may pay for it.
  const { createInterface }: typeof import('node:readline') = require('node:readline');
  createInterface({ input: process.stdin })
    .on('line', (line) => writeStdout(`${JSON.stringify(answerLine(line))}\n`))
    .on('close', () => process.exit(0));
}

function answerLine(line: string): object {
  try {
    return answerHere(resolveDataDir(), JSON.parse(line));
  } catch (error) {
    return { failure: describeError(error) };
  }
}
