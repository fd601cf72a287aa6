import { rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { PYTHON } from '#testing/sandbox';

const MOVED_BY = {
  'claude-code': 'CLAUDE_CONFIG_DIR',
  codex: 'CODEX_HOME',
  gemini: 'GEMINI_CLI_HOME',
  opencode: 'XDG_CONFIG_HOME',
  openclaw: 'OPENCLAW_STATE_DIR',
  ...(PYTHON && { hermes: 'HERMES_HOME' }),
};
const hostFiles = () => box.files().filter((file) => !file.startsWith('.hive-mind'));

describe.each(Object.entries(MOVED_BY))('%s, installed under %s', (host, variable) => {
  const commands = {
    'hive-mind': (args, env?) =>
      box.command('hive-mind', args[0] === 'install' ? [...args, host] : args, { env }),
    'its own command': (args, env?) => box.command(`${host}-hooks`, args, { env }),
  };

  it.each(Object.entries(commands))('is checked and removed from a plain shell by %s', (_, run) => {
    const moved = box.folder('moved');
    expect([run(['install'], { [variable]: moved }).code, run(['install']).code]).toEqual([0, 0]);
    const label = `With ${variable}=${moved}: `;
    expect(run(['verify']).stdout).toContain(`${label}A turn saved`);

    expect([run(['uninstall', '--purge', '--yes']).code, box.files()]).toEqual([0, []]);
  });
});

describe('with two config folders', () => {
  const hooks = (args, env?) => box.command('claude-code-hooks', args, { env });
  const work = () => ({ CLAUDE_CONFIG_DIR: box.path('work') });

  it('status and verify name the fault of the one that this shell does not see', () => {
    hooks(['install'], work());
    expect(hooks(['status', '--json']).json).toMatchObject({ installed: true, problems: [] });
    hooks(['install']);
    box.write('work/settings.json', box.read('work/settings.json').replace('{', '{"disableAllHooks": true,'));
    const problems = [expect.stringMatching(/^With CLAUDE_CONFIG_DIR=.*disableAllHooks/)];
    expect(hooks(['status', '--json']).json.problems).toEqual(problems);
    expect(box.command('hive-mind', ['status', '--json']).json.problems).toEqual(problems);
    expect([hooks(['verify']).code, box.command('hive-mind', ['verify']).code]).toEqual([1, 1]);
  });

  it('uninstall fails if one cannot be read, and still clears the other', () => {
    hooks(['install'], work());
    hooks(['install']);
    box.write('work/settings.json', `${box.read('work/settings.json')}}`);
    expect(hooks(['uninstall'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('still installed'),
    });
    expect(hostFiles().filter((file) => !file.startsWith('work'))).toEqual([]);
  });

  it('a folder that the user deleted is no fault, and does not keep the runtime', () => {
    hooks(['install'], work());
    hooks(['install']);
    rmSync(box.path('work'), { recursive: true });
    expect([hooks(['verify']).code, hooks(['uninstall']).code]).toEqual([0, 0]);
    expect(box.files().filter((file) => /runtime.claude-code/.test(file))).toEqual([]);
  });

  it('uninstall finds both lists of servers where the variable names the usual folder', () => {
    hooks(['install'], { CLAUDE_CONFIG_DIR: box.path('.claude') });
    hooks(['install']);
    expect([hooks(['uninstall']).code, hostFiles()]).toEqual([0, []]);
  });
});
