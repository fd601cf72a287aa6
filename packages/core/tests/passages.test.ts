import { encodeNote, PERSONAL, resolveProject } from '@hive-mind/shim-core/internal';
import { expect, it } from 'vitest';
import { drain } from '../src/ingest/drain';
import { Intake } from '../src/ingest/intake';
import { storePassages } from '../src/ingest/passages';
import { rebuildIndex } from '../src/search/term-index';
import { forget, selectFrames } from '../src/upkeep/forget';
import { briefing, daysAgo, found, open, recalled, shop, spoolTurn, stored } from './kit';

function importDocument(memory, texts, { scope = '/docs/guide.md', project = resolveProject(shop()) } = {}) {
  const intake = new Intake(memory, memory.globalPath);
  const frames = texts.map((text) => ({
    ...encodeNote({
      kind: 'passage',
      origin: 'harvest',
      author: 'unknown',
      text,
      source: 'markdown',
      project,
    }),
    scope,
  }));
  return intake.inBulk(() => storePassages(intake, frames)).map(({ outcome }) => outcome);
}

it('replaces what a document no longer says, and brings it back when it does', () => {
  const memory = open();
  importDocument(memory, ['Port 80.'], { scope: '/docs/other.md' });
  expect(importDocument(memory, ['Intro.', 'Port 80.', 'Port 80.'])).toEqual(['added', 'added', 'duplicate']);
  expect(importDocument(memory, ['Intro.', 'Port 443.'])).toEqual(['duplicate', 'added']);
  expect(stored(memory).sort()).toEqual(['Intro.', 'Port 443.', 'Port 80.']);
  expect(importDocument(memory, ['Intro.', 'Port 80.'])).toEqual(['duplicate', 'added']);
  expect(found(memory, '443')).toEqual([]);
});

it('keeps a forgotten passage out, even when an edit cuts it differently', () => {
  const memory = open();
  const first = ['Intro.', 'The safe is behind the clock.\n\nIts key is in the jar.'];
  importDocument(memory, first);
  forget(memory, selectFrames(memory, { match: 'safe' }));
  const recut = ['Intro.\n\nThe safe is behind the clock.', 'Its key is in the jar.\n\nOutro.'];
  for (const _ of [1, 2]) importDocument(memory, recut);
  expect(stored(memory).sort()).toEqual(['Intro.', 'Outro.']);
  expect(importDocument(memory, first)[1]).toBe('removed');
  expect(stored(memory)).toEqual(['Intro.']);
});

it('leaves briefings to real sessions, however many documents came since', () => {
  const memory = open();
  spoolTurn('Fix the login.', 'The login is half done.', { timestamp: daysAgo(1) });
  drain(memory);
  for (let n = 0; n < 45; n++)
    importDocument(memory, [`Always use widget ${n}.`], { scope: `/docs/${n}.md` });
  importDocument(memory, ['Never use a widget.'], { project: { key: PERSONAL } });
  expect(briefing().text).toContain('half done');
  expect(briefing().text).not.toContain('widget');
  expect(found(memory, 'widget 7')[0]).toBe('Always use widget 7.');
});

it('does not take a passage for the reversal of a decision', () => {
  const memory = open();
  const decision = 'We decided to use RabbitMQ for the invoice queue.';
  const reversal = 'We switched from RabbitMQ to NATS for the invoice queue.';
  spoolTurn(decision, undefined, { timestamp: daysAgo(2) });
  drain(memory);
  importDocument(memory, [reversal]);
  for (const _ of ['as written', 'as rebuilt']) {
    expect(briefing().text).toContain(decision);
    expect(briefing().text).not.toContain('NATS');
    expect(recalled('Does the invoice queue use RabbitMQ?')).toContain(decision);
    rebuildIndex(memory.writable(memory.globalPath));
  }
  spoolTurn(reversal, undefined, { sessionId: 'later' });
  expect(briefing().text).not.toContain(decision);
});
