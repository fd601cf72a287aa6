import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { answering, SCRIPT } from '#testing/answering';
import { HostSession } from '#testing/host-session';
import { box } from '#testing/isolate';
import { IS_WINDOWS } from '#testing/sandbox';
import { claudeCode } from '../../claude-code-hooks/tests/fixture';

const hiveMind = (...args) => box.command('hive-mind', args);

function giveHostWithHistory() {
  box.fakeProgram('claude', claudeCode.versionOutput);
  const session = new HostSession(box, claudeCode, {}, box.repo('shop', 'https://example.com/acme/shop'));
  session.unseenTurn('Always run the linter before a commit.', 'Understood.');
  // An hour ago, so that the session is over.
  session.turns[0].at = new Date(Date.now() - 3_600_000);
  session.saveHistory();
}

describe('setup', () => {
  it('with no host changes nothing, runs the demo and says how to go on', () => {
    const { code, stdout } = hiveMind('setup', '--yes');
    expect([code, box.files(), box.files(box.env.TMPDIR)]).toEqual([0, [], []]);
    expect(stdout).toMatch(
      /memory begins[\s\S]*integer cents[\s\S]*nothing is added[\s\S]*No coding agent was found/,
    );
  });

  it('has a demo whose briefing holds a rule, a habit, a decision and a card, and nothing else', () => {
    const { briefing } = JSON.parse(hiveMind('demo', '--json').stdout);
    expect(briefing).toMatch(
      /^\[hive-mind memory begins\].*straight to main.*asked for in 3 sessions.*integer cents.*session on checkout.*left open.*memory ends\]$/s,
    );
    expect(briefing.match(/(?<=commit: \w+ ).*/g)).toEqual([
      'Accept discount codes at checkout',
      'Round receipt prices',
    ]);
  });

  it('with no terminal and no --yes changes nothing', () => {
    giveHostWithHistory();
    const before = box.files();
    expect(hiveMind('setup').stdout).toMatch(/memory begins[\s\S]*--yes/);
    expect(box.files()).toEqual(before);
  });

  it('with --yes says where memory goes, installs, verifies, imports and reports', () => {
    giveHostWithHistory();
    const { code, stdout, stderr } = hiveMind('setup', '--yes');
    expect(code).toBe(0);
    expect(stderr).toMatch(
      /to Anthropic[\s\S]*was recalled[\s\S]*store is sound[\s\S]*example.com\/acme\/shop +1 session/,
    );
    expect(stdout).toMatch(/Added 2 memories[\s\S]*1 standing rule/);
    expect(hiveMind('status', '--json').json).toMatchObject({ frames: 2, problems: [], warnings: [] });
  });

  it.each([
    [undefined, 'deletes its transcripts after 30 days'],
    [365, 'deletes its transcripts after 365 days'],
    [0, 'is set to keep no transcripts'],
  ])('says how long Claude Code keeps history when cleanupPeriodDays is %s', (cleanupPeriodDays, fate) => {
    giveHostWithHistory();
    box.write(claudeCode.configPath, `\ufeff${JSON.stringify({ cleanupPeriodDays })}`);
    expect(hiveMind('setup', '--yes').stderr).toContain(`Claude Code ${fate} ("cleanupPeriodDays"`);
  });

  it.skipIf(IS_WINDOWS)(
    'leaves a hive-mind command that can verify, install and purge without the checkout',
    () => {
      giveHostWithHistory();
      hiveMind('setup', '--yes');
      const installed = (...args) => box.run(join(box.dataDir, 'bin', 'hive-mind'), args).code;
      expect([
        installed('uninstall'),
        installed('verify'),
        installed('install'),
        installed('verify'),
      ]).toEqual([0, 1, 0, 0]);
      expect(installed('uninstall', '--purge', '--yes')).toBe(0);
      expect([existsSync(box.dataDir), existsSync(box.path(claudeCode.configPath))]).toEqual([false, false]);
    },
  );

  it.skipIf(!SCRIPT).each([
    [['n'], false, 0],
    [['y', 'y', 'n'], true, 0],
    [['', '', 'y', ''], true, 2],
  ])(
    'in a terminal asks about installing, instructions, importing and learning separately: %j',
    async (answers, isInstalled, frames) => {
      giveHostWithHistory();
      const { code, screen, unanswered } = await answering(box, 'setup', answers);
      expect(code).toBe(0);
      expect([unanswered, existsSync(box.path(claudeCode.configPath)), box.frames().length]).toEqual([
        [],
        isInstalled,
        frames,
      ]);
      expect(existsSync(box.path('.claude/CLAUDE.md'))).toBe(answers[1] === 'y');
      expect(screen.includes('] 100%')).toBe(frames > 0);
      // Enter alone declines, and the offer is noted so that it is not made again.
      expect(/1 session, about .* would go to Anthropic.*\[y\/N\]/s.test(screen)).toBe(frames > 0);
      expect(box.files(join(box.dataDir, 'learn'))).toEqual(frames > 0 ? ['offered'] : []);
    },
  );
});

describe('across hosts', () => {
  it('refuses a host that it does not know as wrong usage', () => {
    expect(hiveMind('install', 'emacs')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('claude-code'),
    });
  });

  it('fails install and verify when there is nothing to do them to', () => {
    expect([hiveMind('install').code, hiveMind('verify').code, box.files()]).toEqual([1, 1, []]);
  });
});
