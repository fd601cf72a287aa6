import { existsSync, statSync } from 'node:fs';
import { dataPath } from './data-dir.js';
import { shortHash } from './hash.js';
import type { TurnActivity } from './hook-event-types.js';
import { asArray, type JsonObject, parseObject } from './json.js';
import { DAY_MS } from './logger.js';
import { appendPrivateLine, deleteFile, listDir, readIfExists } from './private-files.js';
import { PrivateWords } from './private-words.js';
import type { Project } from './project.js';

interface TurnIds {
  prompt?: string;
  reply?: string;
  /** The prompt's fingerprint, and when its hook ran. */
  words?: string;
  at?: number;
}

/** What a session's model holds in its context, as far as we know. */
export interface SessionState {
  briefed: boolean;
  seen: string[];
  /** What was told at tool calls. A rule stops an action although it was briefed, so these are apart from `seen`. */
  toldAtAction: string[];
  /** 0 if it never was. */
  compactedAt: number;
  /** The frames of the latest turn and of the one before, kept for hosts whose turns are matched by text. */
  turn: TurnIds;
  turnBefore: TurnIds;
  /** Some of it was said under pause. */
  hasWithheld: boolean;
  /** The running turn, if one of its prompts was withheld. It is empty for a host that names no turns. */
  withheldTurn?: string | false;
  /** When the running turn began. It is recorded only for a user who has ever paused. */
  turnBeganAt?: number;
  /** When the session began. It is unknown if no hook saw that. */
  beganAt?: number;
  /** The turn that has had a prompt and no reply. It is empty for a host that names no turns. */
  openTurn?: string | false;
  /** Hashes of the details that have been taken from its transcript. */
  taken: string[];
  isFork?: boolean;
  /** Something in it was private. The hashes of those words may be pruned before this journal is. */
  hadPrivateText?: boolean;
}

const readLines = (path: string) =>
  (readIfExists(path)?.trim().split('\n') ?? []).map((line) => parseObject(line) ?? {});

const PRIVATE_SUFFIX = '.private.jsonl';

const hashesIn = (lines: JsonObject[]) => lines.flatMap(({ hashes }) => asArray(hashes).map(String));

const privateFiles = (dataDir: string) =>
  listDir(dataPath(dataDir, 'sessions'))
    .filter((name) => name.endsWith(PRIVATE_SUFFIX))
    .map((name) => dataPath(dataDir, 'sessions', name));

/** Of every session that still has a journal. */
export const journalledPrivateHashes = (dataDir: string): string[] =>
  hashesIn(privateFiles(dataDir).flatMap(readLines));

/** A tool is not told which session calls it, so it masks the words of each that was at work in the project today. */
export function recentPrivateHashes(dataDir: string, project: Project): string[] {
  const isRecent = (path: string) =>
    (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > Date.now() - DAY_MS;
  const lines = privateFiles(dataDir)
    .filter((path) => isRecent(path) || isRecent(path.replace(PRIVATE_SUFFIX, '.jsonl')))
    .flatMap(readLines);
  return hashesIn(lines.filter((line) => line.project === shortHash(project.key)));
}

/** A session's files are only ever appended to, so hooks that race lose nothing. */
export class SessionJournal {
  private readonly path: string;
  private readonly activityPath: string;
  private readonly privatePath: string;
  private state?: SessionState;

  constructor(dataDir: string, host: string, sessionId: string) {
    const stem = dataPath(dataDir, 'sessions', shortHash(host, sessionId));
    this.path = `${stem}.jsonl`;
    this.activityPath = `${stem}.activity.jsonl`;
    this.privatePath = stem + PRIVATE_SUFFIX;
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
      toldAtAction: [],
      compactedAt: 0,
      turn: {},
      turnBefore: {},
      hasWithheld: false,
      taken: [],
    };
    for (const {
      seen = [],
      taken = [],
      toldAtAction = [],
      ...change
    } of this.lines() as Partial<SessionState>[]) {
      if (change.compactedAt) Object.assign(state, { briefed: false, seen: [], toldAtAction: [] });
      Object.assign(state, change).seen.push(...seen);
      state.taken.push(...taken);
      state.toldAtAction.push(...toldAtAction);
    }
    return state;
  }

  /** The session's private words, after learning any that `said` adds. */
  privateWords(project: Project, said: string[] = []): PrivateWords {
    const words = new PrivateWords(hashesIn(readLines(this.privatePath)));
    const hashes = said.flatMap((text) => words.learn(text));
    if (hashes.length > 0) {
      appendPrivateLine(this.privatePath, { project: shortHash(project.key), hashes });
      this.record({ hadPrivateText: true });
    }
    return words;
  }

  /** What the running turn has done, already redacted. It is kept only until the reply takes it. */
  addActivity(activity: TurnActivity): void {
    appendPrivateLine(this.activityPath, activity);
  }

  takeActivity(): TurnActivity[] {
    if (!existsSync(this.activityPath)) return [];
    const activity = readLines(this.activityPath);
    deleteFile(this.activityPath);
    return activity;
  }
}
