// Installs the real hosts, then runs their tests where the only network is loopback.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  HERMES_PACKAGE,
  HOST_PACKAGES,
  HOSTS_DIR,
  NEWER_HOST_PACKAGES,
  NEWER_NODE,
  OPENCLAW_PACKAGE,
  SMALL_MODEL,
  SMALL_MODEL_TOOLS,
} from './testing/real-hosts.js';

function run(command: string, args: string[], env = process.env): void {
  const { status, error } = spawnSync(command, args, { stdio: 'inherit', env });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

if (process.platform !== 'linux') {
  console.log('Skipped: the real hosts run in a network namespace, which only Linux has.');
  process.exit(0);
}

function install(folder: string, dependencies: Record<string, string>, node = process.execPath): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
  const env = { ...process.env, PATH: `${dirname(node)}:${process.env.PATH}` };
  run('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund'], env);
}

install(HOSTS_DIR, HOST_PACKAGES);
if (NEWER_NODE) install(join(HOSTS_DIR, 'node24'), NEWER_HOST_PACKAGES, NEWER_NODE);
else console.log('SKIPPED: the hosts that need Node 22. Name one in HIVE_MIND_NEWER_NODE.');

const hermes = join(HOSTS_DIR, 'hermes');
if (!existsSync(hermes)) run('python3', ['-m', 'venv', hermes]);
run(join(hermes, 'bin', 'pip'), ['install', '--quiet', HERMES_PACKAGE]);

const openclawNode = process.env.HIVE_MIND_OPENCLAW_NODE;
if (openclawNode) install(join(HOSTS_DIR, 'openclaw'), OPENCLAW_PACKAGE, openclawNode);

if (process.env.HIVE_MIND_LLAMA_SERVER && !existsSync(SMALL_MODEL)) {
  const tools = join(HOSTS_DIR, 'model-tools');
  run('python3', ['-m', 'venv', tools]);
  run(join(tools, 'bin', 'pip'), ['install', '--quiet', ...SMALL_MODEL_TOOLS]);
  const env = { ...process.env, HF_HOME: join(HOSTS_DIR, 'downloads') };
  const { status } = spawnSync(
    join(tools, 'bin', 'python'),
    ['scripts/testing/small_model.py', SMALL_MODEL],
    { stdio: 'inherit', env },
  );
  if (status !== 0) console.log('SKIPPED: the test on llama.cpp, since its model could not be had.');
}

// In a process namespace too, whatever a host leaves running ends with the tests.
const namespaces = [
  '--net',
  '--pid',
  '--fork',
  '--kill-child',
  '--mount-proc',
  ...(process.getuid?.() === 0 ? [] : ['--map-root-user']),
];
const inside = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && vitest run --project hosts "$@"';
run('unshare', [...namespaces, 'sh', '-c', inside, 'sh', ...process.argv.slice(2)], {
  ...process.env,
  HIVE_MIND_HOSTS_DIR: HOSTS_DIR,
});
