import { existsSync } from 'node:fs';
import fc from 'fast-check';
import JSON5 from 'json5';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { objections } from '../src/config/objections';
import { pluginEntry } from '../src/config/plugin-entry';

const CONFIG = '.openclaw/openclaw.json';
const ENTRY = { enabled: true, hooks: { allowConversationAccess: true } };
const HANDWRITTEN = `// My gateway { not a brace
{
  gateway: { port: 0x4965, ratio: .5, limit: +Infinity }, /* plugins: {} */
  'a // b': 'it\\'s "fine" ]',
  plugins: {
    allow: ['telegram', /* and */ "slack",],
    entries: {
      telegram: { enabled: true }, // keep
    },
  },
}
`;
const entry = () => pluginEntry(box.path(CONFIG));
const hooks = (args, env = {}) => box.command('openclaw-hooks', args, { env });

it('keeps comments, quotes, trailing commas and hex numbers, and extends the allow list', () => {
  const added = entry().add(HANDWRITTEN);
  expect(JSON5.parse(added).plugins).toEqual({
    allow: ['telegram', 'slack', 'hive-mind'],
    entries: { telegram: { enabled: true }, 'hive-mind': ENTRY },
  });
  expect([entry().has(HANDWRITTEN), entry().has(added)]).toEqual([false, true]);
  expect([entry().add(added), entry().remove(added)]).toEqual([added, HANDWRITTEN]);
});

it.each(['', '{}', '{ a: 1 // last\n}', '{plugins: {allow: []}}'])('creates no allow list in %j', (text) => {
  const { allow = [], entries } = JSON5.parse(entry().add(text)).plugins;
  expect([allow, entries]).toEqual([[], { 'hive-mind': ENTRY }]);
});

it('undoes its edit exactly, whatever else the file holds', () => {
  const settings = fc.dictionary(
    fc.string().filter((key) => key !== 'plugins'),
    fc.jsonValue(),
    { minKeys: 1 },
  );
  fc.assert(
    fc.property(settings, fc.constantFrom('', '  ', '\t'), (config, space) => {
      const text = JSON5.stringify(config, { space });
      expect(entry().remove(entry().add(text))).toBe(text);
    }),
  );
});

it('switches on an entry that is there, and keeps its other keys', () => {
  const text = "{plugins: {entries: {'hive-mind': {enabled: false, hooks: {allowPromptInjection: false}}}}}";
  expect(JSON5.parse(entry().add(text)).plugins.entries['hive-mind']).toEqual({
    enabled: true,
    hooks: { allowPromptInjection: false, allowConversationAccess: true },
  });
});

it('does not empty an allow list, which would let every plugin in', () => {
  const text = "{plugins: {allow: ['hive-mind']}}";
  expect(entry().remove(entry().add(text))).toBe(text);
});

it('edits beside an $include that has no plugins', () => {
  box.write('.openclaw/models.json5', '{models: {}}');
  expect(JSON5.parse(entry().add("{$include: './models.json5'}")).plugins.entries['hive-mind']).toEqual(
    ENTRY,
  );
});

it('refuses plugins that come from an $include with the lines to add, and installs once they are there', () => {
  const main = "{plugins: {$include: './plugins.json5'}}";
  box.write(CONFIG, main);
  box.write('.openclaw/plugins.json5', "{allow: ['telegram']}");
  const { code, stderr } = hooks(['install']);
  expect([code, existsSync(box.path('.openclaw/extensions'))]).toEqual([1, false]);
  expect(stderr).toContain('add "hive-mind" to "plugins.allow"');

  const line = /"hive-mind": .*/.exec(stderr)[0];
  box.write('.openclaw/plugins.json5', `{allow: ['telegram', 'hive-mind'], entries: {${line}}}`);
  expect([hooks(['install']).code, hooks(['uninstall']).code, box.read(CONFIG)]).toEqual([0, 0, main]);
});

it('leaves a config that does not parse untouched, naming file and line', () => {
  const broken = '{\n  a: 1\n  b: 2\n}';
  const path = box.write(CONFIG, broken);
  expect(hooks(['install'])).toMatchObject({ code: 1, stderr: expect.stringContaining(`${path}, line 3`) });
  expect(box.read(path)).toBe(broken);
});

it('installs in a profile, verifies, and keeps a later change at uninstall', () => {
  const env = { OPENCLAW_PROFILE: 'work' };
  const path = box.write('.openclaw-work/openclaw.json', HANDWRITTEN);
  expect(hooks(['install'], env).code).toBe(0);
  expect(hooks(['verify', '--json'], env).json).toMatchObject({ ok: true });
  expect(hooks(['status', '--json'], env).json).toMatchObject({ installed: true, frames: 0, problems: [] });

  const change = (text) => text.replace('0x4965', '0x4966');
  box.write(path, change(box.read(path)));
  expect(hooks(['uninstall'], env).code).toBe(0);
  expect([box.read(path), box.files(box.path('.openclaw-work'))]).toEqual([
    change(HANDWRITTEN),
    ['openclaw.json'],
  ]);
  expect(existsSync(box.path('.openclaw'))).toBe(false);
});

it.each([
  [{ plugins: { enabled: false } }, ['problem']],
  [{ plugins: { deny: ['hive-mind'] } }, ['problem']],
  [{ plugins: { entries: { 'hive-mind': { hooks: { allowPromptInjection: false } } } } }, ['warning']],
  [{ tools: { allow: ['read'] } }, ['warning']],
  [{ tools: { allow: ['read', 'hive_mind_owner'] } }, []],
  [{ channels: { telegram: {} } }, ['warning']],
  [{ channels: { telegram: {} }, session: { dmScope: 'per-channel-peer' } }, []],
])('judges %j', (config, levels) => {
  expect(objections(CONFIG, config).map(({ level }) => level)).toEqual(levels);
});

it('says in status why the main session gets no memory, and how to change that', () => {
  box.write(CONFIG, "{channels: {telegram: {dmPolicy: 'open'}}}");
  expect([hooks(['install']).code, hooks(['verify']).code]).toEqual([0, 0]);
  expect(hooks(['status']).stdout).toMatch(/main session gets no memory.*telegram.*"per-channel-peer"/);
});
