import { judgeRules, listRules } from '@hive-mind/core';
import { resolveProject } from '@hive-mind/shim-core/internal';
import { expect, test } from 'vitest';
import { submit } from '../../../learn/src/answers/submit';
import { nextJob } from '../../../learn/src/jobs/leases';
import { undo } from '../../../learn/src/undo';
import { settle, useServer } from './kit';

const server = useServer();

const SAID = 'I want the real database in these tests';
const RULE = {
  kind: 'rule',
  text: 'Test against the real database, unmocked.',
  quote: SAID,
  cues: ['stubs'],
};
const learnOn = (machine) =>
  machine.with((memory) => submit(memory, nextJob(memory, {}).id, { facts: [RULE] }).ids[0]);
const rulesOn = (machine) =>
  machine.with((memory) => listRules(memory.viewsOf(resolveProject(machine.shop))));

async function shared() {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const source = laptop.say('prompt', SAID, { timestamp: new Date(Date.now() - 86_400_000).toISOString() });
  await settle(laptop, desktop);
  return { laptop, desktop, source };
}

test('a learned fact travels with its source and its verdict, and the other machine does not pay again', async () => {
  const { laptop, desktop, source } = await shared();
  const id = learnOn(laptop);
  await settle(laptop, desktop);
  expect(desktop.record(id)).toMatchObject({ author: 'model', sources: [source], labels: { cues: 'stubs' } });
  expect(desktop.with((memory) => nextJob(memory, {}))).toBeUndefined();
  desktop.with((memory) => judgeRules(memory, resolveProject(desktop.shop), [id], 'active', 'cli'));
  await settle(desktop, laptop);
  expect(rulesOn(laptop)).toMatchObject([{ id, status: 'active' }]);
});

test('an undo travels, and so does what is learned after it', async () => {
  const { laptop, desktop } = await shared();
  learnOn(laptop);
  await settle(laptop, desktop);
  laptop.with((memory) => undo(memory));
  await settle(laptop, desktop);
  expect(rulesOn(desktop)).toEqual([]);
  learnOn(laptop);
  await settle(laptop, desktop);
  expect(rulesOn(desktop)).toMatchObject([{ text: RULE.text }]);
});

test.each(['forgetting', 'learning'])(
  'what was learned from a turn that another machine had forgotten goes; the %s one syncs first',
  async (first) => {
    const { laptop, desktop, source } = await shared();
    laptop.forget(source);
    learnOn(desktop);
    await settle(...(first === 'forgetting' ? [laptop, desktop] : [desktop, laptop]));
    expect([laptop.filesHolding('unmocked'), desktop.filesHolding('unmocked')]).toEqual([[], []]);
    expect(String(await server.dump())).not.toContain('unmocked');
  },
);
