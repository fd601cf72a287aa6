import { spawn } from 'node:child_process';
import { expect, it } from 'vitest';
import { HostSession, install, jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';
import { qwen } from './fixture';

const LATER = () => new Date(Date.now() + 5000).toISOString();
const contents = () => box.frames().map(({ content }) => content);
const record = (type, part, more = {}) => ({ type, message: { parts: [part] }, ...more });
const append = (session, records, afterMs = 0) => [
  '-e',
  `setTimeout(() => fs.appendFileSync(process.argv[1], process.argv[2]), ${afterMs})`,
  session.transcriptPath,
  jsonLines(records.map((each) => ({ timestamp: new Date().toISOString(), ...each }))),
];

/** A session whose second prompt has had its hook, and is not in the transcript yet. */
function asked(prompt = 'Add taxes.', replyBefore = 'Coupons are in.') {
  const session = new HostSession(box, qwen, install(box, qwen), box.repo('shop'));
  session.turn('Add coupons.', replyBefore);
  session.run(qwen.prompt(session, { prompt })[0]);
  const stop = (timestamp?) =>
    session.run({ ...qwen.reply(session, { reply: 'Taxes are in.' })[0], timestamp });
  return { session, stop };
}

it.each([LATER, () => undefined])('keeps a prompt that the transcript never reaches', (timestamp) => {
  asked().stop(timestamp());
  expect(contents()).toEqual(['Add coupons.', 'Coupons are in.', 'Add taxes.', 'Taxes are in.']);
});

it.each(['Coupons are in.', 'Taxes are in.'])(
  'waits for what the turn did and the command that was typed, after %j',
  (before) => {
    const { session, stop } = asked('The text that /taxes expands to.', before);
    const late = [
      { type: 'system', systemPayload: { phase: 'invocation', sentToModel: true, rawCommand: '/taxes' } },
      record('user', { text: 'The text that /taxes expands to.' }),
      record('assistant', {
        functionCall: { id: 'c', name: 'run_shell_command', args: { command: 'make' } },
      }),
      { type: 'tool_result', toolCallResult: { callId: 'c', status: 'success' } },
      record('assistant', { text: 'Taxes are in.' }),
    ];
    spawn(process.execPath, append(session, late, 400));
    stop(LATER());
    expect(box.frames().slice(2)).toMatchObject([{ content: '/taxes' }, { commands: ['make'] }]);
  },
);

it('withholds the reply to a private message in mid-turn, though the transcript never has that reply', () => {
  const { session, stop } = asked();
  const steered = record(
    'user',
    { text: '<private>Use 19%.</private>' },
    { subtype: 'mid_turn_user_message' },
  );
  box.run(process.execPath, append(session, [record('user', { text: 'Add taxes.' }), steered]));
  stop(LATER());
  expect(contents()).toEqual(['Add coupons.', 'Coupons are in.', 'Add taxes.']);
});
