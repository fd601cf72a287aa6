import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { SCRIPT } from '#testing/answering';
import { box } from '#testing/isolate';
import { builtCommand } from '#testing/sandbox';

/** What is typed before Tab, and the words of the line after it. */
const CASES = [
  ['dig', 'digest'],
  ['harv', 'harvest'],
  ['help dig', 'help|digest'],
  ['rules tr', 'rules|trigger'],
  ['rules add "a b" --bl', 'rules|add|a b|--block'],
  ['doctor --js', 'doctor|--json'],
  ['learn --wi', 'learn|--with'],
  ['continue --json --in cod', 'continue|--json|--in|codex'],
  ['continue --in=cod', 'continue|--in=codex'],
  ['install codex herm', 'install|codex|hermes'],
  ['config set failure_h', 'config|set|failure_hints'],
  ['harvest --source codex my', 'harvest|--source|codex|my notes.md'],
  ['recall --data-dir my', 'recall|--data-dir|my-data/'],
  ['remember my', 'remember|my'],
];

it.skipIf(!SCRIPT)('completes at Tab in a bare bash', () => {
  const command = `#!/bin/sh\nexec node '${builtCommand('hive-mind')}' "$@"\n`;
  box.write(join(box.bin, 'hive-mind'), command, 0o755);
  box.write('shop/my notes.md', '');
  box.folder('data/my-data');
  box.write('data/my-file', '');
  box.write('rc', 'eval "$(hive-mind completions bash)"\nkeep() { local IFS="|"; echo "$*" >> ~/lines; }\n');
  // Ctrl-A and Ctrl-K: the completed line is made the arguments of `keep`, or dropped.
  const keys = CASES.map(
    ([typed]) => `cd ~/${typed.includes('--data-dir') ? 'data' : 'shop'}\nhive-mind ${typed}\t\x01keep \n`,
  );
  const input = `${keys.join('')}hive-mind remember "$(echo > ~/ran)" --imp\t\x01\x0bexit\n`;
  const { stdout } = box.run(SCRIPT, ['-qec', 'bash --rcfile rc -i', '/dev/null'], {
    input,
    env: { TERM: 'dumb', INPUTRC: '/dev/null' },
  });
  expect(box.read('lines').trimEnd().split('\n'), stdout).toEqual(
    CASES.map(([, words]) => `hive-mind|${words}`),
  );
  expect([stdout.includes('--importance'), existsSync(box.path('ran'))]).toEqual([true, false]);
});
