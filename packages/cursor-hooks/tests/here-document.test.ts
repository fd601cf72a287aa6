import { expect, it } from 'vitest';
import { HostSession, install, installedCommands } from '#testing/host-session';
import { box } from '#testing/isolate';
import { IS_WINDOWS, which } from '#testing/sandbox';
import { cursor } from './fixture';

const PROMPT = 'Keep $HOME and `this` as they are.';

it.skipIf(IS_WINDOWS).each([
  ['sh', 0],
  ['bash', 0],
  ['bash', 70_000],
])('takes the payload as a here-document in %s, with %i more bytes', (shell, bytes) => {
  const commands = install(box, cursor);
  const session = new HostSession(box, cursor, commands, box.repo('shop'));
  // A long one comes from a file, as every one does in zsh and in macOS's bash.
  const [payload] = cursor.prompt(session, session.begin(PROMPT));
  const text = JSON.stringify({ ...payload, padding: 'x'.repeat(bytes) });
  box.run(which(shell), ['-c', `${commands.beforeSubmitPrompt} <<'EOF'\n${text}\nEOF`]);
  expect(box.cli(['export']).stdout).toContain(PROMPT);
});

it.skipIf(IS_WINDOWS)('fails verify with the entries of format 1, which upgrade rewrites', () => {
  const commands = install(box, cursor);
  const older = box
    .read(cursor.configPath)
    .replace(/\/bin\/sh -c '.*' sh (.*)"/g, '/bin/sh $1 2>/dev/null || true"');
  box.write(cursor.configPath, older);
  expect(box.command('hive-mind', ['verify'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('hive-mind upgrade'),
  });
  expect(box.command('hive-mind', ['upgrade']).code).toBe(0);
  expect(installedCommands(box, cursor)).toEqual(commands);
});
