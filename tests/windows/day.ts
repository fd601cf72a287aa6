// One user's day on Windows, in order. `npm run test:windows` runs it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { it } from 'node:test';
import { HostSession, installedCommands } from '#testing/host-session';
import { builtCommand, Sandbox } from '#testing/sandbox';
import { claudeCode } from '../../packages/claude-code-hooks/tests/fixture';
import { requestLines } from '../../packages/installer/src/server-session';
import { writePrivateFile } from '../../packages/shim-core/src/private-files';

const box = new Sandbox('Zoë Müller');
const shop = box.folder('my shop');
const store = join(box.dataDir, 'global.mind');
const launcher = (name) => join(box.dataDir, 'bin', `${name}.cjs`);
const session = () => new HostSession(box, claudeCode, installedCommands(box, claudeCode), shop);

/** The installed command, which has loaded the addon that it may have to remove. */
const run = (...args) => box.run(process.execPath, [launcher('hive-mind'), ...args], { cwd: shop });

function succeeded(ran) {
  assert.equal(ran.code, 0, ran.stderr + ran.stdout);
  return ran;
}
const json = (...args) => succeeded(run(...args, '--json')).json;
const stored = () => succeeded(run('export')).stdout;

/** Starts a Node that runs until its stdin closes, and waits for a line of its output. */
async function started(args, { input = '', cwd = shop, awaited = '' } = {}) {
  const child = spawn(process.execPath, args, { cwd, env: box.env });
  const closed = once(child, 'close');
  child.stdin.write(input);
  const end = () => {
    child.stdin.end();
    return closed;
  };
  for await (const line of createInterface(child.stdout)) if (line.includes(awaited)) return { line, end };
  throw new Error(`${args} ended too soon.`);
}

const serverAfter = (name, input, cwd = shop) =>
  started([launcher('hive-mind-cli'), 'mcp', 'start', '--host', 'claude-desktop'], {
    input: requestLines('tools/call', { name, arguments: input }),
    awaited: '"request"',
    cwd,
  });

/** Another program opens a file as SQLite and scanners do, which lets no one rename or delete it. */
function holding(path, then = 'process.stdin.resume()') {
  const denyDeleting = 0x10000000;
  const script = `require('fs').openSync(process.argv[1], ${denyDeleting}); console.log('open'); ${then}`;
  return started(['-e', script, path]);
}

it('installs into a home with a space and an accent, and verifies', () => {
  box.fakeProgram(claudeCode.program, claudeCode.versionOutput);
  succeeded(box.command('hive-mind', ['install', 'claude-code']));
  assert.match(succeeded(run('verify')).stdout, /The MCP server starts/);
});

it('captures a turn through the hooks, and recalls it in the next session', () => {
  session().turn(
    'We decided to store cart totals as integer cents.',
    'Only formatPrice() divides cart totals.',
  );
  assert.match(session().prompt('Add a discount line to the cart totals.'), /formatPrice/);
});

it('harvests a turn that no hook saw', () => {
  session().unseenTurn('Where do the invoices go?', 'To the Zanzibar bucket.');
  json('harvest');
  assert.match(stored(), /Zanzibar bucket/);
});

it('serves memory over MCP, and takes System32 for no project', async () => {
  const inShop = await serverAfter('recall_memory', { query: 'invoices' });
  await inShop.end();
  assert.match(inShop.line, /Where do the invoices go/);
  const system32 = join(box.env.SystemRoot, 'System32');
  await (await serverAfter('save_memory', { content: 'Said in a chat app.' }, system32)).end();
  assert.equal(
    box.frames().find(({ content }) => content.includes('chat app')).project,
    'source:claude-desktop',
  );
});

it('forgets, and leaves the text in no file', () => {
  json('remember', 'The safe is behind the Vermeer.');
  assert.notDeepEqual(box.filesHolding('Vermeer'), []);
  json('forget', box.frames().find(({ content }) => content.includes('Vermeer')).id);
  assert.deepEqual(box.filesHolding('Vermeer'), []);
});

it('waits for a scanner to let go of a file that it replaces', async () => {
  const path = box.write('scanned.json', 'old');
  const scanner = await holding(path, 'setTimeout(() => process.exit(), 100)');
  writePrivateFile(path, 'new');
  await scanner.end();
  assert.equal(box.read(path), 'new');
});

it('moves a project to a store of its own and back, and leaves no file in it', () => {
  assert.ok(json('project', 'isolate').moved > 0);
  assert.ok(json('project', 'isolate', '--undo').moved > 0);
  assert.deepEqual(box.files(shop), []);
});

it('continues and learns in a host that npm installed, and hands it its text whole', async () => {
  const cmdShim = createRequire(process.execPath)('./node_modules/npm/node_modules/cmd-shim');
  const asked = box.path('asked.jsonl');
  const host = `#!/usr/bin/env node
require('fs').appendFileSync(${JSON.stringify(asked)}, JSON.stringify(process.argv.slice(2)) + '\\n');`;
  await cmdShim(box.write('npm/codex.js', host), join(box.bin, 'codex'));
  const { prompt } = json('continue', '--in', 'codex');
  assert.match(prompt, /\n/);
  succeeded(run('continue', '--in', 'codex'));
  assert.equal(JSON.parse(box.read(asked)).at(-1), prompt);

  run('learn', '--dry-run');
  assert.match(box.read(asked), /\["--version"\]/);

  assert.match(run('continue', '--in', 'claude-code', '--fresh').stderr, /claude\.cmd is a batch file/);
});

it('repairs a damaged store, but changes nothing while another program has it open', async () => {
  const damaged = readFileSync(store).fill(0xff, 0, 16);
  writeFileSync(store, damaged);
  const backups = box.files(join(box.dataDir, 'backups'));
  const other = await holding(`${store}.spare`);
  const refused = run('maintenance', '--repair');
  await other.end();
  assert.match(refused.stderr, /is open in another program/);
  assert.deepEqual([readFileSync(store), box.files(join(box.dataDir, 'backups'))], [damaged, backups]);

  assert.equal(json('maintenance', '--repair').repaired.length, 1);
  assert.match(stored(), /Zanzibar bucket/);
});

it('upgrades twice, and removes the build that a running server began with', async () => {
  const builds = () =>
    readdirSync(join(box.dataDir, 'runtime/hive-mind-cli')).filter((name) => /^\d/.test(name));
  const [first] = builds();
  const server = await serverAfter('recall_memory', { query: 'invoices' });
  const newer = box.path('newer');
  // Without a filter, Node 22 garbles the accent.
  cpSync(dirname(builtCommand('hive-mind')), newer, { recursive: true, filter: () => true });
  try {
    for (const release of [1, 2]) {
      appendFileSync(join(newer, 'mcp-server.cjs'), `// ${release}\n`);
      succeeded(box.run(process.execPath, [join(newer, 'hive-mind.cjs'), 'upgrade']));
    }
  } finally {
    await server.end();
  }
  assert.equal(builds().length, 2);
  assert.ok(!builds().includes(first));
  assert.match(session().prompt('How are cart totals stored, as integer cents?'), /formatPrice/);
});

it('keeps the hooks and the memory when a purge cannot finish', async () => {
  const config = box.read(claudeCode.configPath);
  const other = await holding(`${store}.spare`);
  const refused = run('uninstall', '--purge', '--yes');
  await other.end();
  assert.match(refused.stderr, /is open in another program/);
  assert.deepEqual([refused.code, box.read(claudeCode.configPath), existsSync(store)], [1, config, true]);
});

it('purges everything, while a host still runs the server', async () => {
  const server = await serverAfter('recall_memory', { query: 'invoices' });
  const purged = run('uninstall', '--purge', '--yes');
  await server.end();
  succeeded(purged);
  assert.equal(existsSync(box.dataDir) && readdirSync(box.dataDir, { recursive: true }).join(), false);
});
