import { expect, it } from 'vitest';
import { HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { qwen } from './fixture';

it.each([
  ['names its time', () => new Date(Date.now() + 5000).toISOString()],
  ['does not', () => undefined],
])('keeps a prompt that the transcript has not reached, when the end of the turn %s', (_, timestamp) => {
  const session = new HostSession(box, qwen, install(box, qwen), box.repo('shop'));
  session.turn('Add coupons.', 'Coupons are in.');
  session.run(qwen.prompt(session, { prompt: 'Add taxes.' })[0]);
  session.run({ ...qwen.reply(session, { reply: 'Taxes are in.' })[0], timestamp: timestamp() });
  expect(box.frames().map(({ content }) => content)).toEqual([
    'Add coupons.',
    'Coupons are in.',
    'Add taxes.',
    'Taxes are in.',
  ]);
});
