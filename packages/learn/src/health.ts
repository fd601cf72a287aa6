import type { Health, Memory } from '@hive-mind/core';
import { localTime } from '@hive-mind/kit';
import { SettingsError } from '@hive-mind/shim-core/internal';
import { lastStop, spent } from './run/records.js';
import { learnSetting } from './settings.js';
import { skillsIn, UNUSED_DAYS } from './skills/skills.js';

function checkBackground(health: Health, dataDir: string, canAsk: (name: string) => boolean): void {
  health.learning = { ...spent(dataDir), daily_budget: learnSetting(dataDir, 'learn_daily_tokens') };
  const stop = lastStop(dataDir);
  if (!canAsk(learnSetting(dataDir, 'learn_with')))
    health.warnings.push(
      '"learn_after_session" does nothing until "learn_with" names an agent or the URL of a server.',
    );
  else if (stop)
    health.warnings.push(`Learning stopped at ${localTime(stop.at)}. ${stop.reason} \`learn\` shows more.`);
}

export function checkLearning(
  health: Health,
  memory: Memory | undefined,
  canAsk: (name: string) => boolean,
): void {
  const spending = spent(health.data_dir);
  if (spending.tokens > 0) health.learning = spending;
  if (!memory) return;
  try {
    if (memory.settings.learn_after_session) checkBackground(health, memory.dataDir, canAsk);
  } catch (error) {
    if (!(error instanceof SettingsError)) throw error;
    health.problems.push(error.message);
  }
  for (const { name, status, record } of skillsIn(memory.allViews()))
    if (status === 'unused')
      health.warnings.push(
        `The skill ${name} of ${record.project} has not been used for ${UNUSED_DAYS} days. There, \`skills retire ${name}\` retires it, and \`skills accept ${name}\` keeps it.`,
      );
}
