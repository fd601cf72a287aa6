import { projectOfFrame, type SealedFrame } from '@hive-mind/shim-core/internal';
import { recordFacts } from '../facts/record.js';
import { indexFrame, termsOfFrame } from '../search/term-index.js';
import { lastFrameNo } from '../store/projects.js';
import { type SessionSighting, touchSession } from '../store/sessions.js';
import type { Store } from '../store/store.js';
import { insertFrame } from './write-frame.js';

/** Another thread may have had the time to find its terms. */
export type NewFrame = SealedFrame & { terms?: string };

/** Frames that follow one another in one session. */
interface Run {
  seen: SessionSighting;
  session: number;
  lastNo: number;
  latestAt: number;
}

const isSamePlace = (a: SessionSighting, b: SessionSighting) =>
  a.sessionId === b.sessionId &&
  a.host === b.host &&
  a.project.key === b.project.key &&
  a.project.root === b.project.root &&
  a.cwd === b.cwd &&
  a.hostVersion === b.hostVersion;

/** Adds new frames to a store, and saves up the work that they can share until `settle`, in the same transaction. */
export class Appender {
  private run?: Run;
  private unindexed: { no: number; frame: NewFrame }[] = [];

  constructor(private readonly store: Store) {}

  append(frame: NewFrame): void {
    const { metadata } = frame;
    const at = Date.parse(metadata.timestamp_iso);
    const run = this.runFor({
      project: projectOfFrame(frame),
      host: frame.source,
      sessionId: frame.scope,
      cwd: metadata.cwd,
      hostVersion: metadata.target_version,
      at,
    });
    const no = ++run.lastNo;
    run.latestAt = Math.max(run.latestAt, at);
    insertFrame(this.store, frame, { no, session: run.session, at });
    this.unindexed.push({ no, frame });
  }

  settle(): void {
    this.endRun();
    // FTS5 starts a new segment whenever a number goes down, or a statement such as an upsert comes between two rows.
    const added = this.unindexed.splice(0).sort((a, b) => a.no - b.no);
    for (const { no, frame } of added)
      indexFrame(this.store, no, frame.terms ?? termsOfFrame(frame, frame.metadata));
    recordFacts(
      this.store,
      added.map(({ no }) => no),
    );
  }

  private runFor(seen: SessionSighting): Run {
    if (this.run && isSamePlace(this.run.seen, seen)) return this.run;
    this.endRun();
    const { no, project } = touchSession(this.store, seen);
    this.run = { seen, session: no, lastNo: lastFrameNo(this.store, project), latestAt: seen.at };
    return this.run;
  }

  private endRun(): void {
    const { run } = this;
    this.run = undefined;
    if (run && run.latestAt > run.seen.at)
      this.store.run('UPDATE sessions SET last_at = max(last_at, ?) WHERE no = ?', run.latestAt, run.session);
  }
}
