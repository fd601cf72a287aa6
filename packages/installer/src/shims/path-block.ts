// The lines of a shell's start-up file that put the shims first on PATH.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Env, homeDir, quoteForShell } from '@hive-mind/shim-core/internal';
import { cutBlock } from '../config/lines.js';
import { findBlock, markedBlock, SHELL, withBlock } from '../config/marked-block.js';
import { TextFile } from '../config/text-file.js';
import type { Edit } from '../sites/site.js';

const NAME = 'hive-mind:shims';

/** None for a shell whose language we do not write. */
export function startupFiles(env: Env): string[] {
  const home = homeDir(env);
  // A login shell, which macOS and ssh start, reads only the first of these. Debian's puts other folders first afterwards.
  const profile = ['.bash_profile', '.bash_login', '.profile']
    .map((name) => join(home, name))
    .find(existsSync);
  const files: Record<string, string[]> = {
    bash:
      process.platform === 'darwin'
        ? [profile ?? join(home, '.bash_profile')]
        : [join(home, '.bashrc'), ...(profile ? [profile] : [])],
    zsh: [join(env.ZDOTDIR || home, '.zshrc')],
    fish: [join(env.XDG_CONFIG_HOME || join(home, '.config'), 'fish', 'config.fish')],
    sh: [join(home, '.profile')],
  };
  return files[basename(env.SHELL || 'sh').replace(/^(?:da|a|k)sh$/, 'sh')] ?? [];
}

export function pathBlock(path: string, shims: string): Edit {
  const file = new TextFile(path);
  const range = findBlock(file, NAME, SHELL);
  const folder = quoteForShell(shims);
  const line = path.endsWith('.fish') ? `set -gx PATH ${folder} $PATH` : `export PATH=${folder}:"$PATH"`;
  const block = markedBlock(NAME, 'uninstall removes this block', line, SHELL);
  return {
    file,
    part: 'our PATH line',
    hasOurs: range !== undefined,
    assumedCreated: [],
    add: () => ({ text: withBlock(file.text, range, block), created: [] }),
    remove: () => (range ? cutBlock(file.text, ...range) : file.text),
  };
}
