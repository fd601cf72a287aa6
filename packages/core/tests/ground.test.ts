import { rmSync } from 'node:fs';
import { resolveProject, writeToSpool } from '@hive-mind/shim-core/internal';
import { beforeEach, describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { surveyGround } from '../src/ground/survey';
import { drain } from '../src/ingest/drain';
import { briefing, daysAgo, open, recalled, shop, spoolTurn } from './kit';

const git = (...args) => box.git(shop(), ...args);

function commit(days, subject, files) {
  for (const [name, text] of Object.entries(files))
    if (text === null) rmSync(box.path(`shop/${name}`));
    else box.write(`shop/${name}`, text);
  Object.assign(box.env, { GIT_AUTHOR_DATE: daysAgo(days), GIT_COMMITTER_DATE: daysAgo(days) });
  git('add', '--all');
  git('commit', '--allow-empty', '-m', subject);
  return box.run('git', ['rev-parse', '--short', 'HEAD'], { cwd: shop() }).stdout.trim();
}

function surveyed() {
  const memory = open();
  drain(memory);
  surveyGround(memory, resolveProject(shop()));
  return briefing().text;
}

beforeEach(() => {
  box.repo('shop');
  commit(30, 'Begin', { 'src/cart.js': 'export const unitPrice = 1;\n', 'src/tariff.js': 'export {};\n' });
});

describe('a name', () => {
  const say = (text) => spoolTurn(text, 'Noted.', { timestamp: daysAgo(20) });

  it('is said to be gone beside its rule, until it is back, and no text is kept of it', () => {
    say('Always read unitPrice from tariff.js.');
    expect(surveyed()).not.toContain('gone');
    commit(10, 'Rename', { 'src/cart.js': 'export const listPrice = 1;\n', 'src/tariff.js': null });
    expect(surveyed()).toContain('user (unitPrice, tariff.js are gone from this checkout): Always read');
    expect(box.filesHolding('unitPrice', `${box.dataDir}/checkouts`)).toEqual([]);
    box.write('shop/src/new.js', 'export const unitPrice = 2;\n');
    expect(surveyed()).toContain('user (tariff.js is gone from this checkout)');
  });

  it('is found gone at the start of a session, and said so when a prompt recalls it', () => {
    say('We decided to compute shipping surcharges from unitPrice in the checkout flow.');
    commit(10, 'Rename', { 'src/cart.js': '' });
    briefing();
    expect(recalled('How are shipping surcharges computed in the checkout flow?')).toContain(
      'unitPrice is gone',
    );
  });

  it.each([
    ['was never here', 'Always import useState and follow Next.js conventions.'],
    ['is what the rule does away with', 'Always use listPrice instead of unitPrice.'],
  ])('is not marked if it %s', (_, rule) => {
    say(rule);
    commit(10, 'Rename', { 'src/cart.js': 'export const listPrice = 1;\n' });
    expect(surveyed()).toContain(`user: ${rule}`);
  });

  it('is not marked if it is a product that the docs no longer mention', () => {
    commit(25, 'Describe', { 'README.md': 'We are on GitHub.' });
    say('Always open pull requests on GitHub as drafts.');
    commit(10, 'Trim', { 'README.md': null });
    expect(surveyed()).toContain('user: Always open');
  });

  it('costs no briefing where the marks cannot be kept', () => {
    say('Always read prices from tariff.js.');
    box.write(`${box.dataDir}/checkouts`, 'not a folder');
    expect(surveyed()).toContain('user: Always read');
  });

  it('is not marked by the survey of another branch', () => {
    say('Always read prices from tariff.js.');
    git('switch', '-c', 'trim');
    commit(10, 'Trim', { 'src/tariff.js': null });
    expect(surveyed()).toContain('gone');
    git('switch', 'main');
    expect(briefing().text).not.toContain('gone');
  });
});

describe('a decision whose commits', () => {
  const UNMERGED = 'its commits never reached this branch';
  const CODE = { 'src/queue.js': 'export const broker = connectToRabbit(process.env.BROKER_URL);\n' };

  function decide(hash) {
    const [prompt] = spoolTurn('We decided to use RabbitMQ for the order queue.', 'Done.', {
      timestamp: daysAgo(20),
    });
    writeToSpool(box.dataDir, {
      kind: 'frame',
      frame: {
        ...prompt,
        id: `commit${hash}`,
        kind: 'commit',
        role: 'note',
        author: 'agent',
        content: `${hash} Add the queue`,
      },
    });
  }
  function decideOnBranch() {
    git('switch', '-c', 'queue');
    decide(commit(19, 'Add the queue', CODE));
    git('switch', 'main');
  }

  it('are on another branch is marked, until they are merged', () => {
    decideOnBranch();
    expect(surveyed()).toContain(UNMERGED);
    git('merge', 'queue');
    expect(surveyed()).not.toContain(UNMERGED);
  });

  it('were squashed under another subject, and then rewritten, is not marked', () => {
    decideOnBranch();
    commit(18, 'Orders (#12)', CODE);
    commit(17, 'Rewrite', { 'src/queue.js': 'export {};\n' });
    expect(surveyed()).not.toContain(UNMERGED);
  });

  it('this clone does not have is not marked', () => {
    decide('abcdef1');
    expect(surveyed()).not.toContain(UNMERGED);
  });
});
