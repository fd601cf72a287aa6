import { EncodingError } from '@hive-mind/kit';
import { PERSONAL } from '@hive-mind/shim-core/internal';
import { Archives } from './archives.js';
import { type Batch, inBatches, type RequestJob } from './batches.js';
import { ItemEncoder } from './encode-items.js';
import { type Find, FOLDER_UNKNOWN, framesOf, type Listener, skipped } from './find.js';
import { type Input, whyUnreadable } from './input.js';
import { memoryFilesReaders } from './memory-files/read.js';
import { outlineOf, planRequest, type Recognised, type Target } from './plan.js';
import { readHistory } from './read-history.js';

export function requestBatches(job: RequestJob): AsyncGenerator<Batch> {
  return inBatches(async function* (listener) {
    for await (const find of readRequest(job, listener)) {
      if (job.request.isFromAgent)
        for (const frame of framesOf(find)) if (frame.kind !== 'passage') frame.author = 'agent';
      yield find;
    }
  });
}

async function* readRequest(job: RequestJob, listener: Listener): AsyncGenerator<Find> {
  const archives = new Archives();
  try {
    const targets = await planRequest(job, archives);
    const outline = outlineOf(targets, job);
    yield { kind: 'plan', ...outline };
    const memories = memoryFilesReaders(job);
    // The first history of a name is the one that is read.
    const histories = [...memories.map(({ history }) => history), ...job.histories];
    yield* readHistory({ ...job, histories }, outline.transcripts, listener, job.request.into);
    for (const reader of memories) yield* reader.read(listener);
    const encoder = new ItemEncoder(job, outline.transcripts.length);
    for (const target of targets) yield* readTarget(target, encoder, listener);
  } finally {
    archives.close();
  }
}

async function* readTarget(
  target: Target,

  encoder: ItemEncoder,
  { onBytes, onProblem }: Listener,
): AsyncGenerator<Find> {
  let firstProblem = target.problems[0];
  let heldSomething = target.transcripts.length > 0;
  let hasFailed: boolean | undefined;
  const reasons = new Set<string>();
  for (const problem of target.problems) onProblem(problem);

  for (const recognised of target.inputs) {
    const { reader, input } = recognised;
    for await (const item of itemsOf(recognised, onBytes)) {
      if (item.kind === 'problem') {
        firstProblem ??= item.message;
        onProblem(item.message);
        if (item.isFailure && !hasFailed) yield { kind: 'failure', message: item.message };
        hasFailed ||= item.isFailure;
      } else if (item.kind === 'skipped') {
        reasons.add(item.reason);
        yield skipped(reader.name, item.reason, item.count);
      } else {
        const count = (item.kind === 'notes' ? item.notes : item.messages).length;
        heldSomething ||= count > 0;
        // Only what another tool keeps on this machine was ever said in a folder.
        const hadFolder = reader.roots && item.project?.key !== PERSONAL;
        if (hadFolder && !item.cwd && encoder.policy.whyNotImportUnplaced())
          yield skipped(reader.name, FOLDER_UNKNOWN, count);
        else yield* encoder.encode(reader.name, item, input.modifiedAt);
      }
    }
  }
  if (heldSomething || hasFailed || !target.name) return;
  const leftOut = reasons.size > 0 ? ` Left out: ${[...reasons].join('; ')}.` : '';
  const message = firstProblem ?? `${target.name} holds no message or text to import.${leftOut}`;
  if (!firstProblem) onProblem(message);
  yield { kind: 'failure', message };
}

/** A reader that fails keeps what it has yielded, and stops no other. */
async function* itemsOf({ reader, input }: Recognised, onBytes: Listener['onBytes']) {
  let reported = 0;
  const reach = (position: number) => {
    onBytes(Math.max(0, position - reported));
    reported = Math.max(reported, position);
  };
  const watched: Input = {
    ...input,
    async *chunks() {
      let position = 0;
      for await (const chunk of input.chunks()) {
        position += chunk.length;
        reach(position);
        yield chunk;
      }
    },
  };
  try {
    yield* reader.read(watched);
  } catch (error) {
    yield {
      kind: 'problem' as const,
      message: whyUnreadable(input.name, error),
      isFailure: error instanceof EncodingError,
    };
  }
  reach(input.bytes);
}
