import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataPath } from './data-dir.js';
import { shortHash } from './hash.js';
import { parseObject } from './json.js';
import { fileSafe } from './logger.js';
import { PRIVATE_FILE_MODE, readIfExists, writePrivateFile } from './private-files.js';

const ERRORS_BEFORE_WARNING = 3;
const ERROR_WINDOW_MS = 60_000;
const WARNING_INTERVAL_MS = 3_600_000;
const COOLING_OFF_MS = 30_000;

interface TrackerState {
  errors?: number[];
  /** When a warning fell due. It waits for an event whose output the host shows. */
  warningDueAt?: number;
  warnedAt?: number;
  coolingUntil?: number;
}

/** A shim's recent failures. They live in a file, since every hook is a new process. */
export class ErrorTracker {
  private readonly path: string;
  /** For when the trouble is the data folder itself. */
  private readonly elsewhere: string;
  private readonly state: TrackerState;

  constructor(
    dataDir: string,
    shim: string,
    private readonly now = Date.now(),
  ) {
    this.path = dataPath(dataDir, 'logs', `${fileSafe(shim)}.errors.json`);
    const { XDG_RUNTIME_DIR, TMPDIR, TEMP } = process.env;
    this.elsewhere = join(
      XDG_RUNTIME_DIR || TMPDIR || TEMP || '/tmp',
      `hive-mind-${shortHash(this.path)}.json`,
    );
    this.state = this.read(this.path);
  }

  get isCoolingOff(): boolean {
    return this.now < (this.state.coolingUntil ?? 0);
  }

  /** One that is `lasting` will not pass by itself, so the user is warned at once. */
  recordError({ coolOff, lasting }: { coolOff?: boolean; lasting?: boolean }): void {
    Object.assign(this.state, this.read(this.elsewhere));
    const recent = (this.state.errors ?? []).filter((time) => this.now - time < ERROR_WINDOW_MS);
    const errors = [...recent, this.now].slice(-ERRORS_BEFORE_WARNING);
    const warnedLately = this.now - (this.state.warnedAt ?? 0) < WARNING_INTERVAL_MS;
    this.update({
      errors,
      ...((lasting || errors.length === ERRORS_BEFORE_WARNING) &&
        !warnedLately && { warningDueAt: this.now }),
      ...(coolOff && { coolingUntil: this.now + COOLING_OFF_MS }),
    });
  }

  /** True once for each run of errors. */
  takeWarning(): boolean {
    if (this.now - (this.state.warningDueAt ?? 0) >= WARNING_INTERVAL_MS) return false;
    this.update({ warningDueAt: undefined, warnedAt: this.now });
    return true;
  }

  private update(change: TrackerState): void {
    Object.assign(this.state, change);
    const text = JSON.stringify(this.state);
    this.quietly(() => rmSync(this.elsewhere, { force: true }));
    try {
      writePrivateFile(this.path, text);
    } catch {
      // The folder may be shared, so a file that someone else has put there is never written through.
      this.quietly(() => writeFileSync(this.elsewhere, text, { flag: 'wx', mode: PRIVATE_FILE_MODE }));
    }
  }

  private read(path: string): TrackerState {
    return this.quietly(() => parseObject(readIfExists(path) ?? '{}')) ?? {};
  }

  private quietly<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch {
      return undefined;
    }
  }
}
