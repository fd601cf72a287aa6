import { existsSync, rmSync } from 'node:fs';
import { dataPath } from './data-dir.js';
import { shortHash } from './hash.js';
import type { TurnActivity } from './hook-event-types.js';
import { type JsonObject, parseObject } from './json.js';
import { appendPrivateLine, readIfExists } from './private-files.js';

interface TurnIds {
  prompt?: string;
  reply?: string;
}

/** What a session's model holds in its context, as far as we know. */
export interface SessionState {
  briefed: boolean;
  seen: string[];
  /** 0 if it never was. */
  compactedAt: number;
  /** The frames of the latest turn and of the one before, kept for hosts whose turns are matched by text. */
  turn: TurnIds;
  turnBefore: TurnIds;
  /** Some of it was said under pause. */
  hasWithheld: boolean;
}

const readLines = (path: string) =>
  (readIfExists(path)?.trim().split('\n') ?? []).map((line) => parseObject(line) ?? {});

/** A session's files are only ever appended to, so hooks that race lose nothing. */
export class SessionJournal {
  private readonly path: string;
  private readonly activityPath: string;
  private state?: SessionState;

  constructor(dataDir: string, host: string, sessionId: string) {
    const stem = dataPath(dataDir, 'sessions', shortHash(host, sessionId));
    this.path = `${stem}.jsonl`;
    this.activityPath = `${stem}.activity.jsonl`;
  }

  /** Ids and times, never text. */
  record(change: Partial<SessionState> | JsonObject): void {
    appendPrivateLine(this.path, change);
    this.state = undefined;
  }

  /** A journal serves one event, so it reads the file again only after it has written. */
  read(): SessionState {
    this.state ??= this.replay();
    return this.state;
  }

  /** For a feature that keeps lines of its own in it. */
  lines(): JsonObject[] {
    return readLines(this.path);
  }

  private replay(): SessionState {
    const state: SessionState = {
      briefed: false,
      seen: [],
      compactedAt: 0,
      turn: {},
      turnBefore: {},
      hasWithheld: false,
    };
    for (const { seen = [], ...change } of this.lines() as Partial<SessionState>[]) {
      if (change.compactedAt) Object.assign(state, { briefed: false, seen: [] });
      Object.assign(state, change).seen.push(...seen);
    }
    return state;
  }

  /** What the running turn has done, already redacted. It is kept only until the reply takes it. */
  addActivity(activity: TurnActivity): void {
    appendPrivateLine(this.activityPath, activity);
  }

  takeActivity(): TurnActivity[] {
    if (!existsSync(this.activityPath)) return [];
    const activity = readLines(this.activityPath);
    rmSync(this.activityPath, { force: true });
    return activity;
  }
}
