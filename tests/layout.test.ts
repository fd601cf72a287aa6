// The rules of "Packages" in docs/architecture.md.

import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { FEATURES, HOOKED_HOSTS, HOST_PROFILES } from '@hive-mind/cli';
import { HOOK_FEATURES } from '@hive-mind/engine';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { REPO } from '#testing/sandbox';

const hostPackages = HOST_PROFILES.map(({ id }) => `${id}-hooks`);
const ROWS = [
  ['shim-core'],
  ['core'],
  ['kit'],
  ['actions', 'harvest', 'knowledge', 'learn', 'mesh', 'sync'],
  ['history'],
  ['engine'],
  ['mcp-server', 'web', 'installer'],
  hostPackages,
  ['cli'],
  ['setup'],
];
const rowOf = (name) => ROWS.findIndex((row) => row.includes(name));

const sources = () =>
  readdirSync(join(REPO, 'packages')).flatMap((name) =>
    box.files(join(REPO, 'packages', name, 'src')).map((file) => ({
      name,
      file: `${name}/${file.replaceAll(sep, '/')}`,
      text: readFileSync(join(REPO, 'packages', name, 'src', file), 'utf8'),
    })),
  );

it('a package imports only from the rows above its own', () => {
  const upwards = sources().flatMap(({ name, text }) =>
    [...text.matchAll(/'@hive-mind\/([\w-]+)/g)]
      .filter(([, other]) => rowOf(other) >= rowOf(name))
      .map(([, other]) => `${name} > ${other}`),
  );
  // Cursor runs the hooks in Claude Code's config too.
  expect([...new Set(upwards)]).toEqual(['claude-code-hooks > cursor-hooks']);
});

it('the shared packages name no host', () => {
  const shared = ['shim-core', 'actions', 'kit', 'learn', 'mesh', 'engine', 'mcp-server', 'installer', 'web'];
  const aHost = /claude|codex|gemini|hermes|openclaw|opencode|['"]cursor['"]/i;
  const lines = sources()
    .filter(({ name }) => shared.includes(name))
    .flatMap(({ text }) => text.split('\n').filter((line) => aHost.test(line)));
  // Every shim must honour this variable, whoever wrote it.
  expect(lines).toEqual(["export const GATEWAY_VARIABLE = 'OPENCLAW_CLI';"]);
});

it('a host is named outside its own package only by the list', () => {
  const naming = sources().filter(({ name, text }) => name !== 'opencode-hooks' && /opencode/i.test(text));
  expect(naming.map(({ file }) => file)).toEqual(['cli/hosts.ts']);
});

it('every host package is in both forms of the list', () => {
  const packages = readdirSync(join(REPO, 'packages')).filter((name) => name.endsWith('-hooks'));
  expect([hostPackages.sort(), HOOKED_HOSTS.map(({ id }) => `${id}-hooks`).sort()]).toEqual([
    packages,
    packages,
  ]);
});

it('a hook carries every part of a feature that it can set off', () => {
  const parts = (features) =>
    new Set(
      features.flatMap(({ onOpen, beforeClose, onRemoval, afterWrite }) =>
        [onOpen, beforeClose, onRemoval, afterWrite].filter(Boolean),
      ),
    );
  expect(parts(HOOK_FEATURES)).toEqual(parts(FEATURES));
});
