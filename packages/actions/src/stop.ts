import { dirname } from 'node:path';
import { type Memory, memoryLine } from '@hive-mind/core';
import {
  type Action,
  type Audience,
  FENCE_CLOSE,
  FENCE_OPEN,
  type InjectedItem,
  type Injection,
  keysOf,
  likelyTriggers,
  PERSONAL,
  passageFrom,
  resolveProject,
} from '@hive-mind/shim-core/internal';
import { armedRules } from './armed-rules.js';
import { matcherFor } from './matching.js';

const MAX_RULES = 3;
const RULE_CHARS = 1000;
const OPENING = "hive-mind stopped this action before it ran, because of the user's standing rule:";
const ONCE =
  'Follow the rule. If you are sure that it does not apply here, or the user has just asked for this, try again: it stops you only once.';
const ALWAYS =
  'The user has set it to stop this every time. Do not work around it: follow the rule, or ask the user.';

/** The rules that stop an action. The store is opened only once the hooks' copy has a trigger that matches. */
export function stopFor(
  memory: Memory,
  { project, folder = '', seen }: Audience,
  action: Action,
): Injection | undefined {
  const checkoutOf = (file: string) => {
    const owner = resolveProject(dirname(file));
    return owner.key === project.key ? owner.checkout : undefined;
  };
  const matches = matcherFor(action, { cwd: folder, checkout: project.checkout ?? project.root, checkoutOf });
  const keys = [PERSONAL, project.root, project.key, ...keysOf(memory.settings, project.key)];
  if (
    !likelyTriggers(memory.dataDir, action, folder).some(
      (listed) => keys.includes(listed.project) && matches(listed),
    )
  )
    return undefined;

  const rules = armedRules(memory.viewsOf(project))
    .filter(({ trigger, key }) => (trigger.block || !seen.includes(key)) && matches(trigger))
    .sort((a, b) => Number(b.trigger.block) - Number(a.trigger.block))
    .slice(0, MAX_RULES);
  if (rules.length === 0) return undefined;
  const told = rules.map(({ record, start, end, key }) => {
    const passage = passageFrom(record.content.slice(0, end), start, RULE_CHARS);
    const item: InjectedItem = {
      id: record.id,
      ...passage,
      atAction: 'stop',
      rule: key,
      isAccepted: record.kind === 'fact' || undefined,
    };
    return { item, line: memoryLine(record, item) };
  });
  const advice = rules.some(({ trigger }) => trigger.block) ? ALWAYS : ONCE;
  return {
    items: told.map(({ item }) => item),
    text: [FENCE_OPEN, OPENING, ...told.map(({ line }) => line), advice, FENCE_CLOSE].join('\n'),
  };
}
