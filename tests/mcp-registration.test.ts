import { chmodSync, existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { AGENT_INSTRUCTIONS } from '@hive-mind/shim-core/internal';
import { describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { IS_WINDOWS } from '#testing/sandbox';
import { applyEdit, revertEdit } from '../packages/installer/src/apply-edit';
import { Changes } from '../packages/installer/src/changes';
import { ourServer, serverCommand } from '../packages/installer/src/runtime/server-command';
import { readSite } from '../packages/installer/src/sites/read-site';
import { HOSTS, hostsNamed } from '../packages/setup/src/hosts';

const hiveMind = (...args) => box.command('hive-mind', args);
const hostOf = (id) => hostsNamed([id])[0];
const siteOf = (id, choices = {}) => readSite(hostOf(id), box.env, { mcp: true, ...choices });
const listPath = (id) => hostOf(id).mcp.paths(box.env)[0];
const editOf = (id, path, choices) => siteOf(id, choices).edits.find(({ file }) => file.path === path);

/** Installs in one file, lets `meanwhile` change it, and uninstalls with no backup to fall back on. */
function roundTrip(id, path, original, { meanwhile = (text) => text, ...choices } = {}) {
  box.write(path, original);
  const record = { name: id, configs: {} };
  applyEdit(editOf(id, path, choices), box.dataDir, record, new Changes());
  const installed = box.read(path);
  const again = editOf(id, path, choices);
  expect([again.hasOurs, again.add().text]).toEqual([true, again.file.text]);
  box.write(path, meanwhile(installed));
  revertEdit(editOf(id, path, choices), { ...record.configs[path], backup: undefined }, new Changes());
  return { installed, left: box.read(path) };
}

const windows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;

describe("a host's list of servers", () => {
  it.each([
    ['claude-code', '{\n  "numStartups": 3,\n  "projects": { "/shop": { "mcpServers": {} } }\n}'],
    ['claude-code', '{"mcpServers":{}}'],
    ['cursor', '{\n\t"mcpServers": {\n\t\t"db": { "command": "db" } // ours\n\t}\n}\n'],
    ['gemini', '{\n  // Dark.\n  "theme": "dark"\n}\n'],
    ['opencode', '{\n  "mcp": {\n    "db": { "type": "remote" },\n  },\n}\n'],
    ['zed', '// Zed settings\n{\n  "vim_mode": true, // yes\n}\n'],
    ['codex', '# Mine.\nmodel = "o3"\n\n[mcp_servers.db] # ours\ncommand = "db"\n'],
    ['codex', 'model = "o3"'],
  ])('in %s gains ours and loses only that: %j', (id, text) => {
    for (const original of [text, windows(text)]) {
      const { left } = roundTrip(id, listPath(id), original, {
        meanwhile(installed) {
          expect(siteOf(id).server.command.args.join(' ')).toMatch(`--host ${id}`);
          return installed;
        },
      });
      expect(left).toBe(original);
    }
  });

  it('in Codex loses the tables below ours, and keeps what was added after them', () => {
    const later = '\n# Trusted.\n[projects."/shop"]\ntrust_level = "trusted"\n';
    const meanwhile = (text) =>
      `${text}\n[mcp_servers."hive-mind".tools.save_memory]\napproval_mode = "approve"\n${later}`;
    expect(roundTrip('codex', listPath('codex'), 'model = "o3"\n', { meanwhile }).left).toBe(
      `model = "o3"\n${later}`,
    );
  });

  it('keeps a key that we made once another server is in it', () => {
    const meanwhile = (text) => text.replace('"mcpServers": {', '"mcpServers": { "db": {},');
    const { left } = roundTrip('gemini', listPath('gemini'), '{\n}', { meanwhile });
    expect(JSON.parse(left)).toEqual({ mcpServers: { db: {} } });
  });

  it("keeps the user's changes to our entry", () => {
    const path = box.write(listPath('cursor'), '{}');
    const changed = editOf('cursor', path).add().text.replace('"core"', '"all"');
    box.write(path, changed);
    expect(editOf('cursor', path).add().text).toBe(changed);
  });

  it.each([
    [
      'claude-code',
      '{"mcpServers": {"hive-mind": {"command": "npx", "args": ["hive-mind-cli", "mcp"]}}}',
      /is not ours/,
    ],
    ['claude-code', '{"mcpServers": ["db"]}', /cannot be edited safely/],
    ['claude-code', '{\n"a": 1\n"b": 2}', /line 3, is not valid JSON/],
    ['codex', 'mcp_servers = { db = { command = "db" } }\n', /cannot be edited safely/],
    ['codex', 'model = "o3"\nmodel\n', /line 2, is not valid TOML/],
  ])('in %s is left alone, and the hooks go in, when it is %j', (id, text, reason) => {
    const path = box.write(listPath(id), text);
    const { edits, obstacles } = siteOf(id);
    expect([edits.map(({ part }) => part), obstacles.get(path)]).toEqual([
      ['our hooks'],
      expect.stringMatching(reason),
    ]);
    expect(siteOf(id, { mcp: false }).obstacles.size).toBe(0);
  });

  it.skipIf(IS_WINDOWS || process.getuid() === 0)('is left alone when it is read-only', () => {
    chmodSync(box.write(listPath('cursor'), '{}'), 0o400);
    expect([...siteOf('cursor').obstacles.values()]).toEqual([expect.stringContaining('read-only')]);
  });

  it('gets ours everywhere but where other people can write, even on request', () => {
    const without = HOSTS.filter(({ id }) => !siteOf(id).server.isWanted);
    expect(without.map(({ id }) => id)).toEqual(['openclaw', 'hermes']);
  });

  it('earns a warning in Cursor when it is long', () => {
    const warningsBeside = (others) => {
      const mcpServers = Object.fromEntries([...others].map((name) => [name, {}]));
      const path = box.write(listPath('cursor'), JSON.stringify({ mcpServers }));
      box.write(path, editOf('cursor', path).add().text);
      return siteOf('cursor')
        .inspect()
        .map(({ message }) => message);
    };
    expect([warningsBeside('ab'), warningsBeside('abcdefg')]).toEqual([
      [],
      [expect.stringContaining('8 MCP servers')],
    ]);
  });

  it('names Node and a script on Windows', () => {
    expect(ourServer(serverCommand(box.dataDir, { tools: 'core' }, 'win32'))).toMatchObject({
      command: 'node',
      dataDir: box.dataDir,
    });
  });
});

describe('the instructions', () => {
  it.each(['# Mine\n', '# Mine', '# Mine\n\n\n', windows('# Mine\n'), ''])(
    'come and go in %j',
    (original) => {
      const { installed, left } = roundTrip('codex', box.path('.codex/AGENTS.md'), original, {
        instructions: true,
      });
      expect(installed.replaceAll('\r', '')).toContain(AGENT_INSTRUCTIONS.trim());
      expect(left).toBe(original);
    },
  );

  it('leave what the user wrote after them on a line of its own', () => {
    const options = { instructions: true, meanwhile: (text) => `${text}Later.\n` };
    expect(roundTrip('gemini', box.path('.gemini/GEMINI.md'), 'First.', options).left).toBe(
      'First.\nLater.\n',
    );
  });

  it('are not touched once a marker is gone', () => {
    const path = box.write('.claude/CLAUDE.md', '<!-- hive-mind:begin -->\nMine now.\n');
    expect(siteOf('claude-code', { instructions: true }).obstacles.get(path)).toMatch('left untouched');
  });

  it('never hide the file that OpenCode falls back on', () => {
    box.write('.claude/CLAUDE.md', 'Mine.');
    expect(hostOf('opencode').instructionsPath(box.env)).toBeUndefined();
  });
});

describe('the commands', () => {
  it('take the server and the instructions out on --no-mcp, remember that, and miss a server that is wanted', () => {
    const original = '{"numStartups":3}';
    box.write('.claude.json', original);
    hiveMind('install', 'claude-code', '--instructions');
    expect(box.read('.claude/CLAUDE.md')).toContain('recall_memory');
    expect(JSON.parse(box.read('.claude.json')).mcpServers['hive-mind'].args.slice(-6).join(' ')).toBe(
      'mcp start --tools core --host claude-code',
    );
    const installed = box.read('.claude.json');
    box.write('.claude.json', original);
    expect(hiveMind('status', '--json').json.warnings).toEqual([
      expect.stringContaining('lacks our MCP server'),
    ]);
    box.write('.claude.json', installed);

    hiveMind('install', 'claude-code', '--no-mcp');
    expect(hiveMind('install', 'claude-code').code).toBe(0);
    expect([box.read('.claude.json'), existsSync(box.path('.claude/CLAUDE.md'))]).toEqual([original, false]);
  });

  it('find a host that has no hooks, verify its server, and purge without a trace', () => {
    box.folder(dirname(listPath('vscode')));
    expect(hiveMind('install').stdout).toMatch(/^Restart VS Code/);
    expect(JSON.parse(box.read(listPath('vscode'))).servers['hive-mind'].type).toBe('stdio');
    expect(hiveMind('verify')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('MCP server starts'),
    });
    rmSync(join(box.dataDir, 'runtime', 'hive-mind-cli'), { recursive: true });
    expect(hiveMind('verify')).toMatchObject({ code: 1, stdout: expect.stringContaining('cannot start') });
    expect([hiveMind('uninstall', '--purge', '--yes').code, box.files()]).toEqual([0, []]);
  });

  it('print an entry that runs, and edit no config', () => {
    const { command, args } = hiveMind('install', '--print').json.mcpServers['hive-mind'];
    expect(box.run(command, [...args, '--help']).code).toBe(0);
    expect(box.files().filter((file) => !file.startsWith('.hive-mind'))).toEqual([]);
  });
});
