import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { PERSONAL, resolveProject } from '@hive-mind/shim-core/internal';
import { expect, onTestFinished, test } from 'vitest';
import { box } from '#testing/isolate';
import { openAsUser } from '#testing/memory';
import { builtCommand } from '#testing/sandbox';
import { chatGpt, harvested, json, SAID, takeoutHtml, takeoutJson, zip } from './exports-kit';
import { pdf } from './reader-kit';

const EXPORT = json([chatGpt()]);
const ZIPPED = zip({ 'conversations.json': EXPORT }, 0);

/** The zip, with a field of its central directory changed. */
function patched(change) {
  const copy = Buffer.from(ZIPPED);
  change(copy, copy.indexOf('PK\x01\x02'));
  return copy;
}

function claiming(gigabytes) {
  const bomb = zip(
    Object.fromEntries(Array.from({ length: gigabytes }, (_, index) => [`${index}.json`, '[]'])),
  );
  for (let at = bomb.indexOf('PK\x01\x02'); at !== -1; at = bomb.indexOf('PK\x01\x02', at + 1))
    bomb.writeUInt32LE(2 ** 30, at + 24);
  return bomb;
}

/** Only the records that end a large zip, which say how many files it has. */
function zip64Claiming(files) {
  const end = Buffer.alloc(56 + 20 + 22);
  end.write('PK\x06\x06');
  end.writeBigUInt64LE(BigInt(files), 32);
  end.write('PK\x06\x07', 56);
  end.writeBigUInt64LE(BigInt(ZIPPED.length), 64);
  end.write('PK\x05\x06', 76);
  return Buffer.concat([ZIPPED, end]);
}

test.each([
  [
    /download manifest/,
    json({ data_files: [{ category: 'conversations', export_url: 'https://example.com/1' }] }),
  ],
  [
    /not from the product that holds Gemini/,
    zip({ 'Takeout/archive_browser.html': '<html><body>Files</body></html>', 'Takeout/a.txt': 'Text' }),
  ],
  [/not from the product that holds Gemini/, json(takeoutJson(undefined, { header: 'YouTube' }))],
  [/not from the product that holds Gemini/, takeoutHtml(undefined, { header: 'Search' })],
  [/zip that is cut off/, ZIPPED.subarray(0, -40)],
  [/is cut off/, EXPORT.slice(0, 300)],
  [/is not valid JSON/, '[{"mapping": oops}]'],
  [
    /is encrypted/,
    patched(
      (bytes, at) =>
        bytes.writeUInt16LE(1, at + 8) && bytes.writeUInt32LE(bytes.readUInt32LE(at + 20) + 12, at + 20),
    ),
  ],
  [/damaged inside its zip/, patched((bytes, at) => bytes.writeUInt32LE(1, at + 16))],
  [/limit of 64 GB/, claiming(65)],
  [/nested too deeply/, [1, 2, 3].reduce((inner) => zip({ 'inner.zip': inner }), ZIPPED)],
  [/limit of 1000 levels/, '['.repeat(5000)],
  [
    /no chats in it/,
    zip({ 'conversations.json': '[]', 'chat.html': '<html><title>ChatGPT Data Export</title>' }),
  ],
  [/archive other than a zip/, gzipSync(EXPORT)],
  [/limit of 512 levels/, `<html><body>${'<div>'.repeat(600)}Deep`],
  [/nests too deeply/, `# Quotes\n\n${'>'.repeat(20_000)} Deep`],
  [/limit for its kind is 32 MB/, 'Many words. '.repeat(3_000_000)],
  [/is empty/, ''],
  [/limit of 200,000 files/, zip64Claiming(200_001)],
  [/other than Deflate/, patched((bytes, at) => bytes.writeUInt16LE(14, at + 10))],
  [/Office file/, zip({ '[Content_Types].xml': '<Types/>', 'word/document.xml': '<document/>' })],
  [/Office file/, zip({ '_rels/.rels': '<Relationships/>', 'word/document.xml': '<document/>' })],
  [/projects or memories/, zip({ 'memories.json': json({ conversations_memory: 'Likes tea.' }) })],
  [/viewer page/, '<html><head><title>ChatGPT Data Export</title></head></html>'],
  [/scanned PDF/, pdf([[]])],
  [/SQLite database/, 'SQLite format 3\0'],
  [
    /Read it with `import`/,
    JSON.stringify({ id: 'a', host: 'codex', session_id: 's', importance: 'normal' }),
  ],
  [/no history or document/, '[1, 2, "three"]'],
  [/no history or document/, json({ name: 'shop', version: '1.0.0' })],
])('names the cause: %s', async (cause, content) => {
  expect(await harvested(box.write('download', content))).toMatchObject({
    failures: [expect.stringMatching(cause)],
    errors: 1,
    texts: [],
  });
});

test('an export that was edited into something else is not taken for a document', async () => {
  const { failures } = await harvested(box.write('chats.json', `// My chats\n${EXPORT}`));
  expect(failures).toEqual([expect.stringContaining('is not valid JSON')]);
});

test('what holds nothing stops nothing else, but a mistyped path stops all', async () => {
  const [picture, chats] = [box.write('a.png', Buffer.from([0x89, 0x50, 0, 0])), box.write('b.json', EXPORT)];
  await expect(harvested([chats, box.path('typo')])).rejects.toThrow('does not exist');
  expect(await harvested([picture, chats])).toMatchObject({
    added: 4,
    failures: [expect.stringContaining('a.png is binary')],
  });
});

test("a damaged part of an export is reported, and the export's own zips stay closed", async () => {
  const files = {
    'conversations-000.json': EXPORT,
    'conversations-001.json': '[{"mapping": oops',
    'conversations-002.json': '[]',
    'user.json': '{}',
    'file_1.dat': ZIPPED.subarray(0, -40),
    'file_2.dat': zip({ 'a.json': json([chatGpt(['Uploaded.'], 'c2')]) }),
  };
  expect(await harvested(box.write('a.zip', zip(files)))).toMatchObject({
    texts: SAID,
    problems: [expect.stringContaining('conversations-001.json is not valid JSON')],
    ignored_files: { "an export's attachments and account files": 4 },
  });
});

test.each([
  ["Windsurf's encrypted store", '.codeium/windsurf/cascade/a.pb'],
  ["Antigravity's encrypted store", '.gemini/antigravity/conversations/a.pb'],
])('names %s', async (cause, name) => {
  const path = box.write(name, Buffer.from([0x9f, 0x01, 0xc3, 0x00]));
  expect((await harvested(path)).failures).toEqual([expect.stringContaining(cause)]);
  expect(await harvested([])).toMatchObject({ skipped: 1, failures: [] });
});

test('a run that is killed keeps whole batches, and the next adds exactly the rest', async () => {
  const chats = Array.from({ length: 1500 }, (_, index) => chatGpt(SAID, `c${index}`));
  const path = box.write('a.json', JSON.stringify(chats));
  const memory = openAsUser(box.dataDir);
  onTestFinished(() => memory.close());
  const stored = () => memory.writable(memory.globalPath).value('SELECT count(*) FROM frames');
  stored();

  const run = spawn(process.execPath, [builtCommand('hive-mind-cli'), 'harvest', path], { env: box.env });
  const ended = once(run, 'exit');
  while (stored() === 0 && run.exitCode === null) await setTimeout(2);
  run.kill('SIGKILL');
  await ended;
  const kept = stored();
  expect(kept).toBeGreaterThan(0);
  expect(box.cli(['harvest', path, '--json']).json).toMatchObject({ added: 6000 - kept, duplicates: kept });
  expect(stored()).toBe(6000);
});

test('a changed document replaces its passages, and a dry run foresees it', async () => {
  const guide = (port) => box.write('guide.md', `# Ports\n\nUse ${port}.\n\n# Owner\n\nAsk the desk.`);
  await harvested(guide(80));
  expect(await harvested(guide(80))).toMatchObject({ added: 0, duplicates: 2 });
  expect(await harvested(guide(443), { dryRun: true })).toMatchObject({ added: 1, duplicates: 1 });
  expect((await harvested(guide(443))).texts.sort()).toEqual(['Owner\n\nAsk the desk.', 'Ports\n\nUse 443.']);
});

test('a run that was cut short keeps what it read, and the next adds the rest', async () => {
  const whole = json([chatGpt(), chatGpt(['More?', 'Yes.'], 'c2')]);
  const cut = await harvested(box.write('a.json', whole.slice(0, -60)));
  expect(cut).toMatchObject({ texts: SAID, problems: [expect.stringContaining('cut off after entry 1')] });
  expect(await harvested(box.write('a.json', whole))).toMatchObject({ added: 2, duplicates: 4 });
});

test('secrets and private turns never arrive, in a title either', async () => {
  const key = `ghp_${'a1B2c3'.repeat(6)}`;
  const chat = {
    ...chatGpt([`Use ${key}`, 'Done.', '<private>my diagnosis</private>', 'About your diagnosis']),
    title: key,
  };
  expect((await harvested(box.write('a.json', json([chat])))).texts).toEqual(['Use [redacted]', 'Done.']);
  expect([...box.filesHolding(key), ...box.filesHolding('diagnosis')]).toEqual([]);
});

test('a mixed folder gives its chats and documents, and none from an excluded one', async () => {
  box.settings({ exclude: ['clients'] });
  box.write('stuff/chats.json', EXPORT);
  box.write('stuff/plan.md', 'Ship on Friday.');
  box.write('stuff/main.c', 'int main() {}');
  box.write('stuff/clients/deal.md', '# Deal\n\nSecret terms.');
  const { sources, ignored_files, projects } = await harvested(box.path('stuff'));
  expect(sources.map(({ source, added }) => [source, added])).toEqual([
    ['chatgpt', 4],
    ['text', 1],
  ]);
  expect(projects).toEqual(['source:chatgpt', box.path('shop')]);
  expect(Object.values(ignored_files)).toEqual([1, 1]);
});

test('choosing a project does not bring in history from an excluded folder', async () => {
  box.settings({ exclude: ['clients'] });
  const line = (cwd, promptId) =>
    [
      { type: 'user', promptId, message: { role: 'user', content: `Work in ${promptId}` } },
      {
        type: 'assistant',
        message: { role: 'assistant', content: [{ type: 'text', text: 'Done' }], stop_reason: 'end_turn' },
      },
    ].map((record, index) =>
      JSON.stringify({ ...record, uuid: promptId + index, sessionId: promptId, cwd: box.folder(cwd) }),
    );
  const paths = ['clients', 'blog'].map((name) => box.write(`${name}.jsonl`, line(name, name).join('\n')));
  const { frames, skipped } = await harvested(paths, { into: resolveProject(box.folder('shop')) });
  expect(skipped).toBe(2);
  expect(frames.map(({ content, project }) => [content, project])).toEqual([
    ['Work in blog', box.path('shop')],
    ['Done', box.path('shop')],
  ]);
});

test('the command: a dry run, the table, --personal, forgetting, and exit codes', () => {
  const path = box.write('export.zip', ZIPPED);
  expect(box.cli(['harvest', path, '--dry-run', '--json']).json).toMatchObject({
    added: 4,
    duplicates: 0,
    skipped: 0,
    errors: 0,
  });
  expect(box.files()).toEqual(['export.zip']);

  const { stdout } = box.cli(['harvest', path]);
  expect(stdout).toMatch(/Source +Found +Added +Duplicate +Skipped\nchatgpt +4 +4 +0 +0/);
  expect(stdout).toContain('project link source:chatgpt');
  box.cli(['forget', '--project', 'source:chatgpt', '--yes']);
  const other = box.write('other.json', json([chatGpt(), chatGpt(['Tea?', 'Green.'], 'c2')]));
  expect(box.cli(['harvest', other, '--personal', '--json']).json).toMatchObject({
    added: 2,
    skipped: 4,
    projects: [PERSONAL],
  });

  const empty = box.cli(['harvest', box.write('empty.json', '[{"uuid":"a","chat_messages":[]}]')]);
  expect(empty).toMatchObject({ code: 1, stderr: expect.stringContaining('holds no message') });
  expect(empty.stdout).not.toContain('holds no message');
  expect(box.cli(['harvest', '--source', 'nope'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('chatgpt'),
  });
});

test("a tombstone's time survives export and import", () => {
  const tombstone = { tombstone: 'abc', reason: 'forgotten', at: '2024-01-02T03:04:05.000Z' };
  box.cli(['import', box.write('in.jsonl', JSON.stringify(tombstone))]);
  expect(box.cli(['export', '--tombstones']).json).toEqual(tombstone);
});

test("forget --match finds a chat by its title, which each of the chat's frames holds", async () => {
  const titled = { ...chatGpt(), title: 'Axolotl lawsuit' };
  await harvested([box.write('chats.json', json([titled, chatGpt(['Other?', 'Yes.'], 'c2')]))]);
  expect(box.cli(['forget', '--match', 'axolotl', '--yes', '--json']).json.forgotten).toBe(SAID.length);
  expect(box.read(`${box.dataDir}/global.mind`)).not.toContain('Axolotl');
  expect(box.frames()).toHaveLength(2);
});
