import { mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { ifExists, onceReleased, PRIVATE_DIR_MODE } from '@hive-mind/shim-core/internal';
import writeFileAtomic from 'write-file-atomic';

function replace(path: string, content: Buffer | string, mode?: number): void {
  onceReleased(() => writeFileAtomic.sync(path, content, { mode }));
}

/** The writes of one install, so that if a step fails nothing stays half done. */
export class Changes {
  private readonly undoSteps: (() => void)[] = [];
  private readonly finalSteps: (() => void)[] = [];

  /** Gives the outermost folder that had to be made. */
  makeDir(dir: string): string | undefined {
    const made = mkdirSync(dir, { recursive: true, mode: PRIVATE_DIR_MODE });
    if (made) this.undoSteps.push(() => rmSync(made, { recursive: true, force: true }));
    return made;
  }

  /** Atomic. Without a `mode`, a file keeps the one that it has. */
  write(path: string, content: Buffer | string, mode?: number): void {
    const before = ifExists(() => readFileSync(path));
    if (before?.equals(Buffer.from(content))) return;
    this.makeDir(dirname(path));
    replace(path, content, mode);
    this.undoSteps.push(() => (before ? replace(path, before) : rmSync(path, { force: true })));
  }

  remove(path: string): void {
    const [before, { mode }] = [readFileSync(path), statSync(path)];
    rmSync(path);
    this.undoSteps.push(() => replace(path, before, mode));
  }

  /** For tidying that cannot be undone. */
  afterSuccess(step: () => void): void {
    this.finalSteps.push(step);
  }

  commit(): void {
    this.undoSteps.length = 0;
    for (const step of this.finalSteps.splice(0)) step();
  }

  undo(): void {
    for (const step of this.undoSteps.splice(0).reverse()) step();
  }
}
