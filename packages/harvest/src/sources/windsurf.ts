// The transcripts that Cascade writes once a `post_cascade_response_with_transcript` hook is on.

import { basename, join } from 'node:path';
import { asRecord, asString, homeDir } from '@hive-mind/shim-core/internal';
import { AgentTurns } from '../chats/agent-turns.js';
import { skip } from '../chats/read-records.js';
import { recordsOf } from '../input-lines.js';
import type { FormatReader } from '../reader.js';
import { parseTime } from '../time.js';

/** Ciphertext has nothing to know it by but its place. */
const OWN_STORE = /[\\/]cascade[\\/][^\\/]+\.pb$/;

export const windsurfReader: FormatReader = {
  name: 'windsurf',
  roots: (env) => [
    join(homeDir(env), '.windsurf/transcripts'),
    join(homeDir(env), '.codeium/windsurf/cascade'),
  ],
  isCandidate: (path) => path.endsWith('.jsonl') || OWN_STORE.test(path),
  recognises: ({ name, head }) =>
    OWN_STORE.test(name) || (/^\s*\{/.test(head) && /"user_input"\s*:\s*\{.*"user_response"\s*:/.test(head)),
  async *read(input) {
    if (OWN_STORE.test(input.name))
      return yield* skip("conversations in Windsurf's encrypted store, which is not supported");
    const turns = new AgentTurns();
    for await (const line of recordsOf(input)) {
      if (line.kind === 'problem') {
        yield line;
        continue;
      }
      const { type, timestamp, status = 'done' } = line.record;
      const step = asRecord(line.record[String(type)]);
      if (type === 'user_input') turns.prompt(asString(step.user_response) ?? '', parseTime(timestamp));
      else if (type === 'planner_response') turns.say(asString(step.response), parseTime(timestamp));
      else if (status !== 'done') turns.use({});
      else if (type === 'code_action') turns.use({ file: asString(step.path) });
      else turns.use({ command: asString(step.command_line ?? step.command) });
    }
    yield* turns.items(input, { id: basename(input.name, '.jsonl') });
  },
};
