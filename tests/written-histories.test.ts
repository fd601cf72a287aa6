// Real histories decide how recall is tuned. These model-written ones only catch a fall.
import { drain, newcomer, servePrompt } from '@hive-mind/core';
import { encodeFrame, loadPolicy, resolveProject, writeToSpool } from '@hive-mind/shim-core/internal';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { openAsUser } from '#testing/memory';
import { MESSAGE_INTERVAL_MS } from '../scripts/eval/conversations';
import { conversationsOf, writtenHistories } from '../scripts/eval/written-histories';

const ALLOWED_FALL = 5;

/** Stores a history, and gives the turn of each frame by its id. */
function store(history, cwd) {
  const turns = new Map();
  for (const [number, { startedAt, messages }] of conversationsOf(history).entries()) {
    for (const [index, { label, role, text, files }] of messages.entries()) {
      const frame = encodeFrame({
        type: role === 'user' ? 'prompt' : 'reply',
        source: 'claude-code',
        sessionId: `${history.name}-${number}`,
        turnId: label,
        timestamp: new Date(startedAt + index * MESSAGE_INTERVAL_MS).toISOString(),
        cwd,
        text,
        files,
      });
      writeToSpool(box.dataDir, { kind: 'frame', frame });
      turns.set(frame.id, label);
    }
  }
  const memory = openAsUser(box.dataDir);
  drain(memory);
  memory.close();
  return turns;
}

/** Each prompt is the first of a new session. */
function ask(history) {
  const cwd = box.folder(history.name);
  const turns = store(history, cwd);
  const request = {
    op: 'recall',
    audience: newcomer(resolveProject(cwd)),
    maxBytes: loadPolicy(box.dataDir).settings.prompt_bytes,
  };
  return history.prompts.map(({ text, evidence }) => {
    const injection = servePrompt(box.dataDir, { ...request, prompt: text });
    return {
      needsMemory: evidence.length > 0,
      isHelped: injection?.items.some(({ id }) => evidence.includes(turns.get(id))),
      isSilent: !injection,
    };
  });
}

const percent = (outcomes) => (100 * outcomes.filter(Boolean).length) / outcomes.length;

it.each([
  { part: 'tuning', helped: 75, silent: 84.4 },
  { part: 'held-out', helped: 61.7, silent: 83.3 },
])(
  'recall on the $part histories stays near $helped% helped and $silent% silent',
  ({ part, helped, silent }) => {
    const outcomes = writtenHistories(part).flatMap(ask);
    const helps = outcomes.filter(({ needsMemory }) => needsMemory).map(({ isHelped }) => isHelped);
    const silences = outcomes.filter(({ needsMemory }) => !needsMemory).map(({ isSilent }) => isSilent);
    expect.soft(percent(helps), 'helped').toBeGreaterThanOrEqual(helped - ALLOWED_FALL);
    expect.soft(percent(silences), 'silent').toBeGreaterThanOrEqual(silent - ALLOWED_FALL);
  },
);
