import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { normalizeRemote } from '../src/git';
import { sshConfig } from '../src/ssh-config';

const SSH = '/usr/bin/ssh';
const hostOf = (name) => normalizeRemote(`git@${name}:acme/shop.git`, '').replace('/acme/shop', '');

/** Each with the host that `work` leads to. `DIR` is the folder of the config. */
const CONFIGS = [
  ['Host work\n  HostName a.example', 'a.example'],
  ['HOST=work\r\n\thostname = A.Example # the office\r\n', 'a.example'],
  ['Host "home" \'work\'\nHostName="a.example"', 'a.example'],
  ['Host home # work\nHostName a.example', 'work'],
  ['Host home,work\nHostName a.example', 'work'],
  ['Host w?r*\nHostName %h.example', 'work.example'],
  ['Host *o*x\nHostName a.example', 'work'],
  ['Host * !wo*\nHostName a.example', 'work'],
  ['Host !home\nHostName a.example', 'work'],
  ['Host *\nHostName a.example\nHost work\nHostName b.example', 'a.example'],
  ['Host work\nHostKeyAlias b.example\nHost *\nHostName a.example', 'a.example'],
  ['Host work\nMatch user nobody\nHostName a.example', 'work'],
  ['Match originalhost home,work host w*\nHostName a.example', 'a.example'],
  ['Host home\nMatch all\nHostName a.example', 'a.example'],
  ['Include DIR/missing "DIR/More Hosts/*"', 'first.example'],
  ['Include DIR/More*/2?', 'second.example'],
  ['Host home\nInclude "DIR/More Hosts/*"', 'work'],
  ['Host work\nInclude DIR/other\nHostName a.example', 'a.example'],
];

function write(config) {
  box.write('.ssh/More Hosts/.hidden', 'Host work\nHostName hidden.example', 0o600);
  box.write('.ssh/More Hosts/2b', 'Host work\nHostName second.example', 0o600);
  box.write('.ssh/More Hosts/1a', 'Host work\nHostName first.example', 0o600);
  box.write('.ssh/other', 'Host other\nHostName other.example', 0o600);
  return box.write('.ssh/config', config.replaceAll('DIR', box.path('.ssh')), 0o600);
}

it.each(CONFIGS)('reads %j', (config, host) => {
  write(config);
  expect(sshConfig().hostNameOf('work') ?? 'work').toBe(host);
});

it.runIf(existsSync(SSH)).each(CONFIGS)('ssh agrees on %j', (config, host) => {
  const { stdout } = spawnSync(SSH, ['-G', '-F', write(config), 'work'], {
    env: box.env,
    encoding: 'utf8',
  });
  expect(stdout.split('\n')).toContain(`hostname ${host}`);
});

it.each(['other', '~/.ssh/other', 'config * ../.ssh'])(
  'follows Include %s, and sees the file change',
  (files) => {
    write(`Include ${files}`);
    expect(hostOf('other')).toBe('other.example');
    box.write('.ssh/other', 'Host other\nHostName new.example');
    expect(hostOf('other')).toBe('new.example');
  },
);

it.each([
  ['github.com-work', 'github.com', 'github.com'],
  ['GitHub-Work', 'ssh.github.com', 'github.com'],
  ['work.github.com', 'github.com', 'github.com'],
  ['git.acme.example.work', 'git.acme.example', 'git.acme.example'],
  ['github.com', 'ssh.github.com', 'github.com'],
  ['git.acme.example', 'proxy.acme.example', 'git.acme.example'],
  ['nas', '10.0.0.5', 'nas'],
  ['tunnel', 'localhost', 'tunnel'],
])('%s, which leads to %s, is known as %s', (alias, target, host) => {
  write(`Host ${alias}\nHostName ${target}`);
  expect(hostOf(alias)).toBe(host);
});
