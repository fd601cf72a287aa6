import { spawn } from 'node:child_process';
import { expect, it } from 'vitest';
import { HostSession, install, jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';
import { copilot } from './fixture';

const begin = (env = {}) => new HostSession(box, copilot, install(box, copilot), box.repo('shop'), { env });

it.each([
  ['copilot', { VSCODE_PID: '7', COPILOT_CLI: '1' }],
  ['vscode', { VSCODE_PID: '7' }],
])('stores a turn as %s with %j', (host, env) => {
  begin(env).turn('Add coupons.', 'Done.');
  expect(box.frames().map((frame) => frame.host)).toEqual([host, host]);
});

it("waits for the transcript, and never takes the last turn's reply for this one's", () => {
  const session = begin();
  const timestamp = new Date(Date.now() + 60_000).toISOString();
  const stop = () => session.run({ ...copilot.reply(session)[0], timestamp });
  session.turn('Add coupons.', 'Coupons are in.');
  session.run(copilot.prompt(session, { prompt: 'Add taxes.' })[0]);
  stop();
  const late = jsonLines([
    { type: 'user.message', data: { content: 'Add taxes.' } },
    { type: 'assistant.message', data: { content: 'Taxes are in.' } },
    { type: 'hook.start', timestamp },
  ]);
  const append = 'setTimeout(() => fs.appendFileSync(process.argv[1], process.argv[2]), 300)';
  spawn(process.execPath, ['-e', append, session.transcriptPath, late]);
  stop();
  expect(box.frames().map(({ content }) => content)).toEqual([
    'Add coupons.',
    'Coupons are in.',
    'Add taxes.',
    'Taxes are in.',
  ]);
});

it("does not take Amazon's program of the same name for it", () => {
  box.write(`${box.bin}/copilot`, '#!/bin/sh\necho "copilot version: v1.34.1"\n', 0o755);
  expect(box.command('hive-mind', ['install', 'copilot']).stderr).toContain(
    'GitHub Copilot CLI was not found',
  );
});

it("stores a skill as it was typed, and none of the skill's own text", () => {
  const session = begin();
  const prompt =
    'The user explicitly invoked the "/tidy" skill.\n<skill-context>\nARGUMENTS: a file\nNever use semicolons.\nARGUMENTS: the cart\n</skill-context>';
  session.run(copilot.prompt(session, { prompt })[0]);
  expect(box.frames().map(({ content }) => content)).toEqual(['/tidy the cart']);
});
