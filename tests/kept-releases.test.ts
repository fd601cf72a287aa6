// If this fails, people who upgrade would lose something. Add a migration: a released fixture is never made again.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openDatabase } from '@hive-mind/core';
import { VERSION } from '@hive-mind/kit';
import { ChangeLog } from '@hive-mind/sync';
import { describe, expect, it } from 'vitest';
import { HostSession, installedCommands } from '#testing/host-session';
import { box } from '#testing/isolate';
import { KEPT_DIR, restoreHome } from '#testing/kept-home';
import { openAsUser } from '#testing/memory';
import { IS_WINDOWS } from '#testing/sandbox';
import { claudeCode } from '../packages/claude-code-hooks/tests/fixture';
import { REMEMBERED } from '../scripts/release/day/texts';

const releases = readdirSync(KEPT_DIR).map((name) => JSON.parse(readFileSync(join(KEPT_DIR, name), 'utf8')));

/** A migration that is edited in place changes new databases, and leaves people's own behind. */
function schemaOf(dataDir, name) {
  const db = openDatabase(join(dataDir, name), { readOnly: true, timeout: 0 });
  const rows = db.prepare('SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name').all();
  db.close();
  return rows.map(({ sql }) => sql.replace(/--.*/g, '').replace(/\s+/g, ' '));
}

/** Gives a store sync's tables and triggers, which no migration makes, without asking a server. */
function beginChangeLog(dataDir) {
  const memory = openAsUser(dataDir);
  new ChangeLog(memory.writable(memory.globalPath)).restart({});
  memory.close();
}

it('keeps a home from this version', () => {
  expect(
    releases.map(({ version }) => version),
    'Run `npm run release:fixture`.',
  ).toContain(VERSION);
});

// Its hook commands and paths are those of Linux and macOS.
describe.skipIf(IS_WINDOWS).each(releases)('the home that $version left', (kept) => {
  it('opens whole: its stores, its spool, its settings and its mesh', () => {
    const { ask } = restoreHome(box, kept);
    expect(box.files(join(box.dataDir, 'spool'))).not.toEqual([]);
    for (const { args, output } of kept.answers) expect(ask(args), args.join(' ')).toMatchObject(output);

    // A kept home has no code, so its hosts wait for `upgrade`. Nothing else may be amiss.
    const { spool, problems, warnings, hosts } = box.cli(['status', '--json']).json;
    expect(spool).toMatchObject({ waiting: 0, set_aside: 0 });
    expect([...problems, ...warnings].sort()).toEqual(hosts.flatMap(({ faults }) => faults).sort());
    expect(ask(['maintenance', '--check'])).toMatchObject([{ ok: true }]);
    expect(ask(['recall', 'refunds', 'lost'])[0].hits[0].content).toBe('Floats lost a cent on refunds.');

    const fresh = box.path('fresh');
    for (const args of [['init'], ['task', 'create', 'Begin', '--peer', 'al']])
      ask([...args, '--data-dir', fresh]);
    beginChangeLog(fresh);
    for (const name of ['global.mind', 'mesh/mesh.db'])
      expect(schemaOf(box.dataDir, name)).toEqual(schemaOf(fresh, name));
  });

  it('knows what each frame is, and whose', () => {
    restoreHome(box, kept).ask(['init']);
    const frames = box.frames();
    const frameOf = (name) => frames.find(({ content }) => content.includes(REMEMBERED[name]));
    const expected = {
      decision: 'prompt hook user',
      reply: 'reply hook agent',
      scriptedPrompt: 'prompt hook script',
      chatPrompt: 'prompt harvest user',
      // Format 1 stored a harvested turn just as it did a repaired one.
      unseenPrompt: 'prompt unknown user',
      passage: 'passage harvest unknown',
      routine: 'observation harvest unknown',
      usersRule: 'note save user',
      correction: 'correction save user',
      agentsRule: 'note tool agent',
      spooledAgentsNote: 'note tool agent',
      name: 'identity tool agent',
      openTask: 'awareness tool agent',
      hermesSkill: 'skill hook agent',
      pulledPrompt: 'prompt unknown user',
    };
    const told = ({ kind, origin, author }) => `${kind} ${origin} ${author}`;
    expect(Object.fromEntries(Object.keys(expected).map((name) => [name, told(frameOf(name))]))).toEqual(
      expected,
    );
    const turn = frameOf('interruptedPrompt').id;
    expect([frameOf('midTurnPrompt').turn, frameOf('interruptedReply').turn]).toEqual([turn, turn]);
  });

  it('loses nothing of another machine to wipe_imports', () => {
    const { ask } = restoreHome(box, kept);
    ask(['config', 'set', 'agents_bulk_wipe', 'true']);
    ask(['mcp', 'call', 'cleanup_frames', '--args', '{"mode": "wipe_imports"}']);
    const left = box.frames().map(({ content }) => content);
    expect(left).toEqual(
      expect.arrayContaining([REMEMBERED.pulledPrompt, REMEMBERED.pulledNote, REMEMBERED.decision]),
    );
    expect(left).not.toContainEqual(expect.stringContaining(REMEMBERED.passage));
  });

  it('takes what is forgotten out of the copy that was made before it was migrated', () => {
    const { ask } = restoreHome(box, kept);
    ask(['forget', '--match', 'card numbers', '--yes']);
    expect(box.files(join(box.dataDir, 'backups')).filter((name) => name.includes('.mind'))).not.toEqual([]);
    expect(box.filesHolding('card numbers')).toEqual([]);
  });

  it('is repaired without being migrated first', () => {
    const { ask } = restoreHome(box, kept);
    const path = join(box.dataDir, 'global.mind');
    const db = openDatabase(path, { readOnly: false, timeout: 0 });
    const { rootpage } = db
      .prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'frame_terms_data'")
      .get();
    db.close();
    box.write(path, readFileSync(path).fill(0xff, (rootpage - 1) * 4096, rootpage * 4096));
    expect(ask(['maintenance', '--repair'])).toMatchObject([{ ok: true, repaired: [{}] }]);
    expect(box.frames()).toContainEqual(
      expect.objectContaining({ content: REMEMBERED.decision, origin: 'hook' }),
    );
  });

  it('still knows of a forget that its sync server has not heard of', () => {
    restoreHome(box, kept);
    const { code, stdout, stderr } = box.command('hive-mind', ['uninstall', '--purge', '--yes']);
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('a memory that you forgot here')]);
  });

  it('takes what is forgotten out of the wiki that it compiled', () => {
    const { ask } = restoreHome(box, kept);
    const pages = () => box.filesHolding('Never log card numbers', join(box.dataDir, 'wiki'));
    expect(pages()).not.toEqual([]);
    ask(['forget', '--match', 'card numbers', '--yes']);
    expect(pages()).toEqual([]);
  });

  it("upgrades with no command of Codex's changed, remembers, and uninstalls", () => {
    const { ask } = restoreHome(box, kept);
    const codexHooks = () => JSON.parse(box.read('work/codex/hooks.json')).hooks;
    const trusted = codexHooks();
    const commands = installedCommands(box, claudeCode);
    const [{ hosts, is_new_build }] = ask(['upgrade'])[0].folders;
    expect(is_new_build).toBe(true);
    expect(hosts.map(({ host, outcome }) => [host, outcome])).toEqual(
      ['cursor', 'claude-code', 'codex', 'zed'].map((host) => [
        host,
        kept.version === VERSION ? 'refreshed' : 'upgraded',
      ]),
    );
    expect(box.files(box.path('work/codex'))).toEqual(['hooks.json']);
    expect(codexHooks()).toEqual({ Interrupt: expect.anything(), ...trusted });
    expect(new HostSession(box, claudeCode, commands, box.path('shop')).open()).toContain(
      'Never round cart totals',
    );

    ask(['uninstall', 'claude-code']);
    expect(JSON.parse(box.read(claudeCode.configPath))).toEqual({ model: 'opus' });
  });
});
