import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { VERSION } from '@hive-mind/kit';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { REPO } from '#testing/sandbox';
import { FIXTURES } from '../conformance/each-host';
import { cloneHead, expectHooksToWork, npm } from './kit';

it('sets a person up from a fresh clone with npm start', () => {
  expect(npm('npm start -- --yes', cloneHead()).stdout).toContain('will remember');
  for (const fixture of FIXTURES) expectHooksToWork(fixture);
});

it("one package's changeset moves every version, and joins the waiting ones in the changelog", () => {
  const clone = cloneHead();
  box.git(clone, 'checkout', '--quiet', '-B', 'main');
  symlinkSync(join(REPO, 'node_modules'), join(clone, 'node_modules'), 'junction');
  box.write('clone/.changeset/trial.md', '---\n"@hive-mind/core": major\n---\n\nFrames have wings.\n');
  npm('npx --offline tsx scripts/release/version.ts', clone);

  const next = `${Number.parseInt(VERSION, 10) + 1}.0.0`;
  const folders = ['.', ...readdirSync(join(clone, 'packages')).map((name) => `packages/${name}`)];
  const versions = folders.map((folder) => JSON.parse(box.read(join(clone, folder, 'package.json'))).version);
  expect(new Set(versions)).toEqual(new Set([next]));
  expect(box.read('clone/CHANGELOG.md')).toMatch(
    new RegExp(`^# Changelog\n\n## ${next}\n[^]*Frames have wings`),
  );
  expect(box.read('clone/packages/hermes-hooks/README.md')).not.toContain(`-${VERSION}`);
  expect(readdirSync(join(clone, '.changeset'))).toEqual(['config.json']);
});
