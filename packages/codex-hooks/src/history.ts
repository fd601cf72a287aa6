import { basename, join } from 'node:path';
import {
  fileChunks,
  type HistorySource,
  type ReadOptions,
  readJsonLines,
  turnEvents,
} from '@hive-mind/harvest';
import { type Env, expandHome, type JsonObject } from '@hive-mind/shim-core/internal';
import { Decompress } from 'fzstd';
import { foldTurns } from './turns.js';

export const codexHome = (env: Env): string => expandHome(env.CODEX_HOME || '~/.codex', env);

function* decompressed(chunks: Iterable<Buffer>): Generator<Buffer> {
  const ready: Buffer[] = [];
  const stream = new Decompress((data) => ready.push(Buffer.from(data)));
  for (const chunk of chunks) {
    stream.push(chunk);
    yield* ready.splice(0);
  }
  stream.push(new Uint8Array(), true);
  yield* ready;
}

function readRollout(path: string, options: ReadOptions): Iterable<JsonObject> {
  const chunks = fileChunks(path, options);
  return readJsonLines(path, options, path.endsWith('.zst') ? decompressed(chunks) : chunks);
}

export const codexHistory: HistorySource = {
  name: 'codex',
  roots: (env) => ['sessions', 'archived_sessions'].map((dir) => join(codexHome(env), dir)),
  isTranscript: (path) => /\.jsonl(?:\.zst)?$/.test(path),
  isOpaque: (path) => /^rollout-.*\.zst$/.test(basename(path)),
  recognises: (record) => record.type === 'session_meta' || record.record_type === 'state',
  read: (path, options) => turnEvents(foldTurns(path, readRollout(path, options), options.seen), options),
};
