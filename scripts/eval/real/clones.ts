import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from '../../testing/sandbox.js';
import { type Labels, nameOf } from './labels.js';

/** Where these repositories keep their authors' transcripts. */
const BRANCH = 'entire/checkpoints/v1';

export const remoteOf = ({ repository }: Labels): string => `https://github.com/${repository}.git`;

/** Gives the git folder that holds the labelled commit, or else the command that would get it. */
export function findClone(
  box: Sandbox,
  folder: string,
  labels: Labels,
): { gitDir: string } | { advice: string } {
  const { repository, commit } = labels;
  const gitDirs = [repository, repository.replace('/', '+'), nameOf(labels)]
    .flatMap((name) => [name, `${name}.git`, join(name, 'repo')])
    .flatMap((name) => [join(folder, name, '.git'), join(folder, name)])
    .filter((path) => existsSync(join(path, 'objects')));
  const gitDir = gitDirs.find(
    (path) => box.run('git', ['--git-dir', path, 'cat-file', '-e', commit]).code === 0,
  );
  if (gitDir) return { gitDir };
  return {
    advice: gitDirs[0]
      ? `git --git-dir "${gitDirs[0]}" fetch ${remoteOf(labels)} ${BRANCH}`
      : `git clone --bare --single-branch --branch ${BRANCH} ${remoteOf(labels)} "${join(folder, repository)}"`,
  };
}

export function readCommitted(box: Sandbox, gitDir: string, commit: string, path: string): string {
  const { code, stdout, stderr } = box.run('git', ['--git-dir', gitDir, 'show', `${commit}:${path}`]);
  if (code !== 0) throw new Error(`Cannot read ${path} from ${gitDir}: ${stderr}`);
  return stdout;
}
