// Times the graph and the wiki on a seeded store: `npm run bench:graph -- [--frames N] [--keep FOLDER]`.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { table } from '@hive-mind/kit';
import { builtCommand, Sandbox } from '../testing/sandbox.js';
import { LARGE_PROJECT, projectFolder } from './history.js';
import { metered } from './measure.js';
import { buildStore, copyStore, NODE, quoted, storeIn } from './seeded-store.js';

const { values } = parseArgs({
  options: { frames: { type: 'string', default: '100000' }, keep: { type: 'string' } },
});
const box = new Sandbox();
const dir = values.keep ? resolve(values.keep, values.frames) : join(box.root, 'seeded');
const rows = [['Step', 'Seconds', 'CPU seconds', 'Peak MB']];

/** A whole process, in the project that holds four in five of the frames. */
function step(name: string, args: string, input?: object) {
  const command = `${NODE} ${quoted(builtCommand('hive-mind-cli'))} ${args} --json`;
  const options = { cwd: projectFolder(dir, LARGE_PROJECT), input: JSON.stringify(input) };
  const { ran, ms, cpuSeconds, peakMb } = metered(box, command, options);
  if (ran.json.isError) throw new Error(`${name} failed: ${ran.stdout}`);
  rows.push([name, (ms / 1000).toFixed(2), cpuSeconds?.toFixed(2) ?? '-', peakMb?.toFixed(0) ?? '-']);
  return ran.json;
}

const tool = (name: string, args: object, note = '') => step(name + note, `mcp call ${name} --args -`, args);

try {
  if (!existsSync(storeIn(dir))) buildStore(box, dir, Number(values.frames));
  copyStore(dir, box);
  tool('recall_memory', { query: 'cache timeout' }, ', for comparison');
  tool('search_entities', { query: 'cache' }, ', before any cognify');
  step('cognify, everything', 'cognify');
  step('compile-wiki, everything', 'compile-wiki');
  step('maintenance, nothing new', 'maintenance --cognify --compact --wiki');
  const { ids } = step('remember', 'remember "We keep sessions in Redis."');
  step('maintenance, one new frame', 'maintenance --cognify --compact --wiki');
  tool('search_entities', { query: 'cache' });
  tool('save_entity', { type: 'person', name: 'Ada' });
  tool('list_workspaces', {});
  tool('get_page', { slug: 'project' });
  tool('search_wiki', { query: 'cache timeout' });
  step('forget, with a wiki to remake', `forget ${ids[0]}`);
  console.log(table(rows).join('\n'));
} finally {
  box.remove();
}
