import { randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { claudeCode, drive, hookLog, putOnPath } from './drivers';
import { startModel } from './mock-model';

const DECISION = 'We decided to store cart totals as integer cents.';

it('remembers from one real session to the next, beside another tool', async () => {
  const model = await startModel();
  const shop = box.repo('shop');
  const ask = (prompt, script, ...flags) =>
    drive(claudeCode, model, shop, [...claudeCode.ask(prompt), ...flags], script);
  putOnPath(claudeCode);
  const theirs = JSON.stringify({
    hooks: { Stop: [{ hooks: [{ type: 'command', command: 'echo ran >> ~/other-tool.log' }] }] },
  });
  box.write('.claude/settings.json', theirs);
  expect(box.command('hive-mind', ['setup', '--yes'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('✓ Found Claude Code'),
  });

  const first = randomUUID();
  const opening = await ask(
    DECISION,
    [...claudeCode.work(shop), { say: 'Totals go through toCents() now.' }],
    '--session-id',
    first,
  );
  expect(opening.request).not.toContain('hive-mind memory');
  const [prompt, reply] = box.frames();
  expect(reply).toMatchObject({
    parent: prompt.id,
    files: ['cart.js'],
    commands: ['echo tests passed'],
    branch: 'main',
  });
  expect(box.read('other-tool.log')).toBe('ran\n');

  const second = randomUUID();
  expect((await ask('Hello.', [{ say: 'Hello.' }], '--session-id', second)).request).toContain(DECISION);

  // No briefing quotes a temporary note, so only the prompt hook can bring it.
  box.cli(['remember', '--importance', 'temporary', 'Refunds are approved in the quokka queue.'], {
    cwd: shop,
  });
  expect(
    (await ask('Where are refunds approved?', [{ say: 'There.' }], '--resume', second)).request,
  ).toContain('quokka queue');

  await ask('/compact', [], '--resume', first);
  const afterCompaction = await ask('Go on.', [{ say: 'Going on.' }], '--resume', first);
  // A prompt in print mode is a script's.
  expect(afterCompaction.request).toContain(`${prompt.id}] script: ${DECISION}`);

  box.write('.claude/commands/review.md', 'Review $ARGUMENTS with care.');
  await ask('/review the cart', [{ say: 'Reviewed.' }]);
  await ask('Another way?', [{ say: 'Perhaps.' }], '--resume', second, '--fork-session');

  const log = hookLog('claude-code');
  expect(new Set(log.map((line) => line.event))).toEqual(
    new Set(['session-start', 'prompt', 'reply', 'compact', 'break']),
  );
  expect(log.filter((line) => line.level > 30)).toEqual([]);
  const transcripts = box.path('.claude/projects');
  expect(box.filesHolding('"hook_additional_context"', transcripts)).not.toEqual([]);
  expect([
    ...box.filesHolding('blocking_error', transcripts),
    ...box.filesHolding('"hookErrors":["', transcripts),
  ]).toEqual([]);

  const frames = box.frames().length;
  expect(box.cli(['harvest', '--json']).json).toMatchObject({ added: 0, skipped: 0, errors: 0 });
  expect([frames, box.frames().length]).toEqual([14, 14]);
  expect(box.frames().filter(({ kind }) => kind === 'summary')).toHaveLength(1);

  expect(box.command('hive-mind', ['uninstall']).code).toBe(0);
  expect(box.read('.claude/settings.json')).toBe(theirs);
});
