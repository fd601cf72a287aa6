import { checkHealth } from '@hive-mind/core';
import { expect, it, onTestFinished, vi } from 'vitest';
import { box } from '#testing/isolate';
import { folderAt } from '#testing/memory';
import { connect } from '../../mcp-server/tests/kit';
import { session } from '../../mesh/tests/kit';
import { acceptSkill, skillsIn } from '../src/skills/skills';
import { asUser, briefing, cli, DAY, fact, learn, recalled, said, shop, useShop } from './kit';

useShop();

const TEXT = 'Release the package: bump, tag and publish.';
const STEPS = ['Bump with `npm version patch`.', 'Publish with `npm publish`.'];
const QUESTION = 'How do we roll out a launch?';
const skills = (...flags) => cli('skills', '--json', ...flags).json.skills;

function release(nth, steps = STEPS) {
  const sources = said(`s${nth}`, 9 - nth, ['Cut a release.', 'I ran npm version patch and npm publish.']);
  const more = { name: '../Cut: Release', steps, cues: ['roll out', 'launch'] };
  learn((handle) =>
    fact('procedure', nth ? 'A release again.' : TEXT, 'npm version patch and npm publish', {
      ...more,
      repeats: nth ? handle(TEXT) : null,
    }),
  );
  return sources;
}

function accepted() {
  const sources = [0, 1, 2].map((nth) => release(nth));
  expect(cli('skills', 'accept', 'cut-release').code).toBe(0);
  return sources;
}

it('is proposed from the third session on, and reaches agents only once it is accepted', async () => {
  const { read } = await connect({ folder: 'shop', host: 'gemini' });
  release(0);
  release(1);
  expect(skills()).toEqual([]);
  release(2);
  const content = `---\nname: "cut-release"\ndescription: "${TEXT}"\n---\n\n1. ${STEPS[0]}\n2. ${STEPS[1]}`;
  expect(skills()).toMatchObject([{ name: 'cut-release', status: 'proposed', sessions: 3, content }]);
  expect([await read('skills/active'), recalled(QUESTION), briefing().includes(TEXT)]).toEqual([
    [],
    '',
    false,
  ]);
  expect(cli('skills', 'copy', 'cut-release', '--to', 'codex').stderr).toContain('Accept it first');

  cli('skills', 'accept', 'cut-release');
  release(3, ['Publish something else.', 'Bump.']);
  cli('learn', '--undo');
  expect(await read('skills/active')).toMatchObject([{ name: 'cut-release', content }]);
  expect(recalled(QUESTION)).toContain('npm publish');
});

it("is copied to a host's folder in the project, and over no other skill", () => {
  accepted();
  const copy = (...args) => cli('skills', 'copy', 'cut-release', '--to', ...args);
  copy('claude-code');
  copy('~/mine');
  for (const folder of ['shop/.claude/skills', 'mine'])
    expect(box.read(`${folder}/cut-release/SKILL.md`)).toBe(`${skills()[0].content}\n`);
  const theirs = box.write('shop/.agents/skills/cut-release/SKILL.md', 'Mine.');
  expect([copy('codex').code, box.read(theirs), copy('codex', '--force').code, copy('nobody').code]).toEqual([
    1,
    'Mine.',
    0,
    2,
  ]);
  box.settings({ project_hosts: { '~/shop': ['codex'] } });
  expect(copy('gemini').stderr).toContain('project_hosts');
});

it('is offered for retirement after 90 days without use', async () => {
  accepted();
  onTestFinished(() => vi.useRealTimers());
  const after = (days) => {
    vi.setSystemTime(Date.now() + days * DAY);
    return asUser((memory) => skillsIn(memory.allViews()))[0];
  };
  expect(after(60).status).toBe('active');
  expect(await session('codex', shop).prompt(QUESTION)).toContain('npm publish');
  expect([after(89).status, after(2).status]).toEqual(['active', 'unused']);
  expect(checkHealth(folderAt(box.dataDir), {}).warnings.join()).toContain('skills retire cut-release');
  asUser((memory) => acceptSkill(memory, skillsIn(memory.allViews())[0]));
  expect(after(89).status).toBe('active');
});

it('is not proposed again once it is retired', () => {
  accepted();
  cli('skills', 'retire', 'cut-release');
  release(3);
  expect([skills(), recalled(QUESTION), skills('--all')[0].status]).toEqual([[], '', 'dismissed']);
});

it('is erased with a source', () => {
  cli('forget', accepted()[1][1]);
  expect(skills()).toEqual([]);
  expect(box.filesHolding('description: ')).toEqual([]);
});
