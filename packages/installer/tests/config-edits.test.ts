import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { host as claudeCode } from '../../claude-code-hooks/src/host';
import { ConfigFile } from '../src/config/config-file';
import { addHooks, allHooks, ourHooks, removeHooks } from '../src/config/hook-entries';
import { dataDirOf, hookCommand } from '../src/runtime/hook-command';
import { hookLaunchers } from '../src/runtime/launchers';

const flat = { ...claudeCode, format: { ...claudeCode.format, layout: 'flat', required: { version: 1 } } };
const commandFor = (dataDir) => (script) => hookCommand(dataDir, 'claude-code', script);
const fileOf = (text) => new ConfigFile(box.write('config.json', text));

/** Configs as people keep them: any indent and line ending, with or without comments, beside other tools' hooks. */
function configs(host, { comments }) {
  const entry = fc.record({ command: fc.constantFrom('other-tool', 'echo "}], // hive-mind"') });
  const item =
    host.format.layout === 'flat'
      ? entry
      : fc.record({ matcher: fc.string(), hooks: fc.array(entry, { minLength: 1, maxLength: 2 }) });
  const hooks = fc.dictionary(
    fc.constantFrom('Stop', 'SessionStart', 'PreToolUse'),
    fc.array(item, { maxLength: 2 }),
  );
  const value = fc.record(
    { model: fc.string({ unit: 'grapheme' }), hooks, env: fc.jsonValue({ maxDepth: 2 }) },
    { requiredKeys: [] },
  );
  return fc
    .tuple(
      value,
      fc.constantFrom('', '  ', '    ', '\t'),
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom('', '\n'),
      fc.nat(7),
    )
    .map(([config, indent, newline, ending, nth]) => {
      const lines = (JSON.stringify(config, null, indent) + ending).split('\n');
      return lines
        .map((line, index) => (comments && index % 4 === nth ? `${line} // a, "b" }` : line))
        .join(newline);
    });
}

describe.each([
  ['grouped', claudeCode],
  ['flat', flat],
])('over generated %s configs', (_, host) => {
  it('adding is idempotent and keeps what is there, and removing gives back the very text', () => {
    fc.assert(
      fc.property(configs(host, { comments: true }), (original) => {
        const { text, created } = addHooks(host, fileOf(original), commandFor('/data'));
        expect(
          ourHooks(host, text)
            .map(({ event }) => event)
            .sort(),
        ).toEqual(host.hooks.map(({ event }) => event).sort());
        expect(allHooks(host, text).filter(({ script }) => !script)).toEqual(allHooks(host, original));
        expect(addHooks(host, fileOf(text), commandFor('/data'))).toEqual({ text, created: [] });

        const moved = addHooks(host, fileOf(text), commandFor('/moved')).text;
        expect(moved).toBe(text.replaceAll('/data/', '/moved/'));
        expect(removeHooks(host, moved, created)).toBe(original);
      }),
      { numRuns: 300 },
    );
  });

  it("removing keeps the user's later changes, whatever reformatted the file", () => {
    fc.assert(
      fc.property(configs(host, { comments: false }), fc.constantFrom(0, 2), (original, indent) => {
        const { text, created } = addHooks(host, fileOf(original), commandFor('/data'));
        const changed = parse(text);
        changed.hooks.Stop.push({ command: 'later', hooks: [{ command: 'later' }] });
        const left = JSON.parse(
          removeHooks(host, JSON.stringify({ ...changed, theme: 'dark' }, null, indent), created),
        );
        const before = JSON.parse(original);
        const Stop = [...(before.hooks?.Stop ?? []), changed.hooks.Stop.at(-1)];
        expect(left).toEqual({
          ...(before.hooks ? {} : host.format.required),
          ...before,
          theme: 'dark',
          hooks: { ...before.hooks, Stop },
        });
      }),
    );
  });
});

it('the built installer restores generated configs byte for byte', () => {
  fc.assert(
    fc.property(configs(claudeCode, { comments: false }), fc.constantFrom('', '\ufeff'), (text, mark) => {
      box.write('.claude/settings.json', mark + text);
      expect(box.command('claude-code-hooks', ['install']).code).toBe(0);
      expect(box.read('.claude/settings.json').startsWith(`${mark}{`)).toBe(true);
      expect(box.command('claude-code-hooks', ['uninstall']).code).toBe(0);
      expect(box.read('.claude/settings.json')).toBe(mark + text);
    }),
    { numRuns: 6 },
  );
});

it('takes our entry alone out of a group that the user has shared, and drops a second copy of ours', () => {
  const ours = { command: commandFor('/data')('stop'), timeout: 99 };
  const text = JSON.stringify({
    hooks: { Stop: [{ hooks: [ours, { command: 'theirs' }] }, { hooks: [ours] }] },
  });
  expect(parse(addHooks(claudeCode, fileOf(text), commandFor('/data')).text).hooks.Stop).toEqual([
    { hooks: [ours, { command: 'theirs' }] },
  ]);
  expect(removeHooks(claudeCode, text, [])).toBe('{"hooks":{"Stop":[{"hooks":[{"command":"theirs"}]}]}}');
});

it.each([
  ['[]', 'does not hold a JSON object'],
  ['{\n"hooks": []}', 'line 2: "hooks" should be an object'],
  ['{"hooks": {\n\n"Stop": {}}}', 'line 3: "hooks.Stop" should be an array'],
  [Buffer.from('\ufeff{}', 'utf16le'), 'not UTF-8'],
])('refuses %j', (text, message) =>
  expect(() => addHooks(claudeCode, fileOf(text), commandFor('/data'))).toThrow(message),
);

describe('hook commands', () => {
  it('never change, since hosts tie trust to them', () => {
    expect(
      ['linux', 'win32'].map((platform) =>
        hookCommand('/a b', 'codex', 'stop', { platform }).replaceAll('\\', '/'),
      ),
    ).toEqual([
      "/bin/sh '/a b/bin/hive-mind-hook' codex stop 2>/dev/null || true",
      `node -e "try{require('/a b/bin/hive-mind-hook.cjs')}catch{}" codex stop`,
    ]);
  });

  it.each(['linux', 'win32'])('on %s name their data folder', (platform) => {
    const dataDir = box.path("it's $HOME `é` %x%");
    for (const takesHereDocument of [false, true])
      expect(dataDirOf(hookCommand(dataDir, 'codex', 'stop', { platform, takesHereDocument }))).toBe(dataDir);
  });

  it('in the Windows form run the hook, and exit 0 without a launcher', () => {
    const dataDir = box.path("it's $HOME `é` %x%");
    box.command('claude-code-hooks', ['install', '--data-dir', dataDir]);
    const input = JSON.stringify({ session_id: 's', cwd: box.home, last_assistant_message: 'Through Node.' });
    expect(
      box.run(hookCommand(box.path('gone'), 'claude-code', 'stop', { platform: 'win32' }), [], {
        shell: true,
        input,
      }).code,
    ).toBe(0);
    for (const [name, script] of Object.entries(hookLaunchers(dataDir, 'win32')))
      box.write(`${dataDir}/bin/${name}`, script);
    expect(
      box.run(hookCommand(dataDir, 'claude-code', 'stop', { platform: 'win32' }), [], { shell: true, input })
        .code,
    ).toBe(0);
    expect(box.cli(['export', '--data-dir', dataDir]).stdout).toContain('Through Node.');
  });
});
