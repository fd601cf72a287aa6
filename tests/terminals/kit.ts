import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findTerminal } from '@hive-mind/mesh';
import { beforeEach, expect } from 'vitest';
import { box } from '#testing/isolate';
import { putTmuxOnPath } from '#testing/tmux';
import { readScreen } from '../../packages/mesh/src/terminals/screen';
import { inMesh } from '../../packages/mesh/tests/kit';

beforeEach(() => {
  putTmuxOnPath(box);
  box.repo('shop');
});

export const shop = () => box.path('shop');
export const cli = (...args) => box.cli(args, { cwd: shop() });
export const soon = (read) => expect.poll(read, { timeout: 20_000 });
export const terminal = (name) => inMesh((mesh) => findTerminal(mesh, name));
export const screenOf = (name) => readScreen(terminal(name).pane);
export const peers = () =>
  Object.fromEntries(cli('peers', '--json').json.peers.map((peer) => [peer.name, peer]));
export const fileSoon = (name) => soon(() => (existsSync(box.path(name)) ? box.read(name) : undefined));

/** A program that writes down how it was started, and then every line that it is given. */
export function recorder(name, folder = box.bin) {
  const script = `#!${process.execPath}
const { appendFileSync, writeFileSync } = require('node:fs');
const { argv, env } = process;
writeFileSync(env.HOME + '/started', JSON.stringify({ args: argv.slice(2), cwd: process.cwd(), env }));
console.log('recording');
if (env.EXIT_AT_ONCE) process.exit(Number(env.EXIT_AT_ONCE));
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  appendFileSync(env.HOME + '/typed', line + '\\n');
  if (line === 'exit') process.exit(7);
});`;
  return box.write(join(folder, name), script, 0o755);
}

export async function howStarted() {
  await fileSoon('started').toMatch(/}$/);
  return JSON.parse(box.read('started'));
}
