import { existsSync } from 'node:fs';
import type { Memory } from '@hive-mind/core';
import { confirm, tell } from '@hive-mind/kit';
import { writePrivateFile } from '@hive-mind/shim-core/internal';
import { runAloud, runLines } from './commands/learn.js';
import { learnPath } from './files.js';
import { installedLearner } from './run/choose-learner.js';
import type { LearningHost } from './run/learner.js';
import { planLines, planRun } from './run/plan.js';

/** Set-up's one offer. It needs a terminal. */
export async function offerLearning(memory: Memory, hosts: readonly LearningHost[]): Promise<void> {
  const offered = learnPath(memory.dataDir, 'offered');
  const learner = existsSync(offered) ? undefined : await installedLearner(hosts);
  const plan = learner && planRun(memory, learner, {});
  if (!learner || !plan?.sessions) return;
  writePrivateFile(offered, '');
  tell(
    [
      '',
      'A model finds far more of your rules, decisions and lessons than word lists do. It would use your own login and allowance.',
      ...planLines({ ...plan, unfinished: 0 }),
    ].join('\n'),
  );
  if (await confirm('Send them? You can also run `hive-mind learn` at any time.'))
    tell(runLines(await runAloud(memory, learner, {})).join('\n'));
}
