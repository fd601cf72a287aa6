// Plays `learn` with answers that are kept in a folder, so that a model is paid once and the replay can be repeated.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type MemoryRecord, parseObject, readIfExists, shortHash } from '@hive-mind/shim-core/internal';
import { tokensIn } from '../../../packages/learn/src/tokens.js';
import type { Machine } from './machine.js';

const LOOK_EVERY_MS = 200;

export interface Learned {
  sessions: number;
  jobs: number;
  /** Sent and answered, by the product's estimate. */
  tokens: number;
  accepted: number;
  /** By reason. */
  rejected: Record<string, number>;
}

export class Learning {
  private readonly counts = { jobs: 0, tokens: 0, accepted: 0, rejected: {} as Learned['rejected'] };

  constructor(
    private readonly machine: Machine,
    private readonly folder: string,
  ) {
    mkdirSync(folder, { recursive: true });
  }

  /** Does every job that there is now. */
  catchUp(): void {
    for (;;) {
      const { job, prompt, schema } = JSON.parse(this.machine.hiveMind('learn', 'next', '--now', '--json'));
      if (!job) return;
      const question = `${prompt}\n\nThe answer's schema: ${JSON.stringify(schema)}\n`;
      const answer = this.answerTo(question);
      const { accepted, rejections } = JSON.parse(
        this.machine.pipeTo(answer, 'learn', 'submit', job, '--json'),
      );
      const { counts } = this;
      counts.jobs++;
      counts.tokens += tokensIn(question + JSON.stringify(JSON.parse(answer)));
      counts.accepted += accepted;
      for (const { reason } of rejections) counts.rejected[reason] = (counts.rejected[reason] ?? 0) + 1;
    }
  }

  /** A job with no answer yet is left in `<name>.txt` until someone writes `<name>.json`. */
  private answerTo(question: string): string {
    // It is named by its record, less the date and the throwaway home, which differ from run to run.
    const record = question.split(/^## The record.*/m)[1] ?? '';
    const job = shortHash(record.replace(/\S*(?:\/|…)\S*|hive-test-\w*/g, ''));
    const [asked, answered] = [join(this.folder, `${job}.txt`), join(this.folder, `${job}.json`)];
    if (!existsSync(answered)) {
      writeFileSync(asked, question);
      console.error(`Waiting for ${answered}`);
    }
    while (!parseObject(readIfExists(answered) ?? ''))
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LOOK_EVERY_MS);
    rmSync(asked, { force: true });
    return readFileSync(answered, 'utf8');
  }

  totals(sessions: number): Learned {
    return { sessions, ...this.counts };
  }
}

/** For each learned fact, by its id, the frames that its sayings quote. */
export function quotedBy(records: MemoryRecord[]): Map<string, MemoryRecord[]> {
  const byId = new Map(records.map((record) => [record.id, record]));
  const facts = records.filter(({ kind }) => kind === 'fact');
  const sourcesOf = ({ content }: MemoryRecord) =>
    facts.filter((fact) => fact.content === content).flatMap(({ parent = '' }) => byId.get(parent) ?? []);
  return new Map(facts.map((fact) => [fact.id, sourcesOf(fact)]));
}
