import { CLAUDE_CODE } from '@hive-mind/claude-code-hooks';
import { describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { encodeFrame } from '../src/frame-encoder';
import { shortHash } from '../src/hash';
import { classifyImportance } from '../src/importance-classifier';
import { summarize } from '../src/prompt-summarizer';

describe('importance', () => {
  it.each([
    ['Always use pnpm here.', 'critical'],
    ['ok. and never commit to main', 'critical'],
    ['ids only from now on', 'critical'],
    ['Don’t ever edit a migration', 'critical'],
    ['We decided to use Postgres.', 'important'],
    ["let's go with BullMQ", 'important'],
    ['No, use the staging bucket.', 'important'],
    ['Use vitest instead of jest', 'important'],
    ['我们决定用缓存加速登录流程', 'important'],
    ['run the tests', 'temporary'],
    ['never mind', 'temporary'],
    ['It fails and never returns a value.', 'temporary'],
    ['Fix the test, always fails on CI', 'temporary'],
    ["I haven't decided yet", 'temporary'],
    ["The rota isn't decided.", 'temporary'],
    ['Packets vanish, always the same units', 'temporary'],
    ['The build always fails on Mondays.', 'temporary'],
    ['I never received the email', 'temporary'],
    ['Should we always use pnpm?', 'temporary'],
    ['Explain:\n```\n// Always call init first\n```', 'temporary'],
  ])('a prompt %j is %s', (text, importance) => expect(classifyImportance(text, 'user')).toBe(importance));

  it.each([
    ['Done.', 'normal'],
    ['OK, got it!', 'normal'],
    ['Done. Totals are cents now.', 'important'],
    ['Integer cents.', 'important'],
  ])('a reply %j is %s', (text, importance) =>
    expect(classifyImportance(text, 'assistant')).toBe(importance),
  );
});

describe('summary', () => {
  const filler = 'This sentence says nothing much. '.repeat(20);
  it('is the text itself when that is short', () => expect(summarize('Two\nlines.')).toBe('Two lines.'));
  it('ends on a sentence', () => expect(summarize(filler)).toMatch(/^This .{150,235}much\.…$/));
  it('goes to the decision', () =>
    expect(summarize(`${filler}We decided on cents.`)).toBe('…We decided on cents.'));
  it('gets through a megabyte of dots, as a test runner prints them', () =>
    expect(summarize(`${'.'.repeat(1_000_000)}F`)).toHaveLength(239));
  it('splits no character', () => expect(summarize(`a${'🎉'.repeat(500)}`).isWellFormed()).toBe(true));
});

describe('identity', () => {
  const event = (fields = {}) => ({
    type: 'prompt',
    source: 'codex',
    sessionId: 's',
    cwd: box.home,
    text: 'yes',
    turnId: 't',
    ...fields,
  });
  const id = (fields) => encodeFrame(event(fields)).id;

  it('never changes, since stores hold it', () => {
    expect([id({}), id({ ...CLAUDE_CODE, type: 'reply' })]).toMatchInlineSnapshot(`
      [
        "e4w8thdefq68jt",
        "m9tnaem6xy0trh",
      ]
    `);
  });

  it('links a reply to its prompt', () => expect(encodeFrame(event({ type: 'reply' })).parent).toBe(id({})));

  it('depends on the session, unless the turn id is unique by itself', () => {
    expect(id({ sessionId: 'other' })).not.toBe(id({}));
    expect(id({ ...CLAUDE_CODE, sessionId: 'fork' })).toBe(id({ ...CLAUDE_CODE }));
  });

  it('with no turn id, tells two sayings apart by their moment', () => {
    const at = (timestamp) => id({ turnId: undefined, timestamp });
    expect(at('2026-01-01T00:00:00Z')).toBe(at('2026-01-01T00:00:00Z'));
    expect(at('2026-01-01T00:00:00Z')).not.toBe(at('2026-01-01T00:00:01Z'));
  });

  it('gives inputs that differ a little no shared prefix beyond chance', () => {
    const prefixes = Array.from({ length: 200_000 }, (_, index) =>
      shortHash('turn', String(index)).slice(0, 9),
    );
    expect(new Set(prefixes).size).toBe(prefixes.length);
  });
});
