import { readFileSync } from 'node:fs';
import { resolveProject } from '@hive-mind/shim-core/internal';
import { describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { folderAt } from '#testing/memory';
import { CLAUDE_CODE } from '../../claude-code-hooks/src/traits';
import { CODEX } from '../../codex-hooks/src/traits';
import { newcomer } from '../src/context/audience';
import { serve } from '../src/engine';
import { drain } from '../src/ingest/drain';
import { setPinned } from '../src/upkeep/pins';
import { briefing, daysAgo, note, open, recalled, shop, spoolTurn } from './kit';

describe('a briefing', () => {
  it('holds pins, rules, decisions and where work stopped, in that order', () => {
    const memory = open();
    setPinned(memory, note(memory, 'Deploys go through Ana.'), true);
    spoolTurn('Never commit to main.', undefined, { timestamp: daysAgo(9), sessionId: 'old' });
    spoolTurn('We decided on Postgres.', undefined, { timestamp: daysAgo(8), sessionId: 'old' });
    spoolTurn('fix the cart', 'The cart is half fixed.');
    expect(
      briefing()
        .text.replace(/- \[.*?\] /g, '')
        .split('\n')
        .slice(2, -2),
    ).toEqual([
      '## Pinned',
      'note: Deploys go through Ana.',
      '## Standing rules and preferences',
      'user: Never commit to main.',
      '## Decisions and notes in force',
      'user: We decided on Postgres.',
      '## Where work stopped',
      'user (session): fix the cart',
      'assistant: The cart is half fixed.',
    ]);
  });

  it('stays near 3,000 bytes, and gives scripted sessions only the room that is left', () => {
    for (let index = 0; index < 40; index++) {
      const why = 'it is quicker to start, and the whole team has known it for years';
      spoolTurn(`We decided on typed${index}, since ${why} and years and years.`, undefined, {
        timestamp: daysAgo(5),
      });
    }
    for (let index = 0; index < 9; index++)
      spoolTurn(`We decided on scripted${index}.`, undefined, { scripted: true, sessionId: 'cron' });
    const { text } = briefing();
    expect(Buffer.byteLength(text)).toBeLessThan(3100);
    expect(text.match(/typed/g).length).toBeGreaterThan(10);
    expect(text).toMatch(/in force\n(?:.*typed.*\n){10}/);
  });

  it('gives a card the aim and the outcome of the work, and not its errands', () => {
    const turns = [
      ['/commit', 'Nothing to commit.'],
      ['I like Option C', 'Good.'],
      ['speed up the invoice export', 'It streams its rows now.\n\n| Rows | ms |\n|---|---|', ['export.ts']],
      ['commit and update the changelog', 'Committed as 1a2b3c4.', ['CHANGELOG.md']],
    ];
    for (const [at, [prompt, reply, files]] of turns.entries())
      spoolTurn(prompt, reply, { files, timestamp: daysAgo(1 - at / 100) });
    expect(briefing().text.match(/(?<=^- \[.*?\] ).*/gm)).toEqual([
      'user (session): speed up the invoice export',
      'assistant: It streams its rows now.… (edited export.ts)',
    ]);
  });

  it("leaves out a rule that the host reads in the project's own instructions", () => {
    spoolTurn('Always use pnpm for installs.', undefined, { sessionId: 'one' });
    spoolTurn('Never commit to main.', undefined, { sessionId: 'one' });
    box.write('shop/CLAUDE.md', '# Notes\n\n- Use pnpm for installs.\n');
    const rulesFor = ({ traits: { instructionFiles } }) => {
      const audience = { ...newcomer(resolveProject(shop())), instructionFiles };
      const { text } = serve(folderAt(box.dataDir), { op: 'brief', audience, maxBytes: 6000 });
      return text
        .split('## ')[1]
        .match(/pnpm|main/g)
        .sort();
    };
    expect([rulesFor(CLAUDE_CODE), rulesFor(CODEX)]).toEqual([['main'], ['main', 'pnpm']]);
  });

  it('is not emptied of the last work by a quick question after it', () => {
    spoolTurn('fix the cart', 'The cart is half fixed.', { timestamp: daysAgo(1) });
    spoolTurn('what time is it', undefined, { sessionId: 'quick' });
    expect(briefing().text).toContain('half fixed');
  });

  it('holds every pin, however long they are, and a pin too many is refused', () => {
    const memory = open();
    const ids = Array.from({ length: 21 }, (_, index) => note(memory, `Pin ${index} ${'缓存'.repeat(2000)}`));
    for (const id of ids.slice(0, 20)) setPinned(memory, id, true);
    expect(() => setPinned(memory, ids[20], true)).toThrow('Unpin one first');
    expect(
      briefing()
        .items.map(({ id }) => id)
        .sort(),
    ).toEqual(ids.slice(0, 20).sort());
  });

  it('is nothing when the budget holds nothing', () => {
    spoolTurn('We decided on Postgres.');
    expect(briefing(100)).toBeUndefined();
  });
});

describe('recall', () => {
  it('quotes the passage that answers, with its question', () => {
    const filler = 'I looked at several other things first. '.repeat(60);
    spoolTurn('why is it slow', `${filler}The webhook retry uses a fixed backoff. ${filler}`);
    drain(open());
    expect(recalled('change the webhook retry backoff')).toMatch(
      /user: why is it slow\n.*assistant: …The webhook retry uses a fixed backoff\./,
    );
  });

  it.each([
    'yes',
    'continue',
    'run the tests',
    'ok commit and push',
    'explain lateral joins for an invoice report in clickhouse',
  ])('is silent on %j', (prompt) => {
    spoolTurn('yes, continue and run the tests', 'The invoice tests pass. I will commit and push.');
    drain(open());
    expect(recalled(prompt)).toBeUndefined();
  });

  it('only reads: the spool and the store stay as they were', () => {
    const memory = open();
    note(memory, 'The webhook retry uses a fixed backoff.');
    memory.close();
    spoolTurn('The webhook retry is exponential.');
    const before = readFileSync(memory.globalPath);
    expect(recalled('webhook retry')).toMatch(/^(?![\s\S]*exponential)[\s\S]*fixed backoff/);
    expect(readFileSync(memory.globalPath).equals(before)).toBe(true);
  });
});
