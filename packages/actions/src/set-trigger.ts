// What the command line and the console do with a trigger. No tool comes here.
import { findRule, giveVerdict, type Memory, mayBeRule, saveTrigger, UserError } from '@hive-mind/core';
import { PERSONAL, type Project, type Trigger } from '@hive-mind/shim-core/internal';
import { checkTrigger } from './matching.js';
import { type PastMatches, pastMatches } from './past-matches.js';

export interface TriggerPreview {
  past: PastMatches;
  /** What would be done to the hosts, in words. */
  hosts: string[];
}

const armHosts = ({ dataDir, features }: Memory, dryRun: boolean) =>
  features.flatMap((feature) => feature.armHosts?.(dataDir, { dryRun }) ?? []);

/** What the user should see before they agree to a trigger. */
export function previewTrigger(memory: Memory, project: Project, trigger: Trigger): TriggerPreview {
  checkTrigger(trigger);
  const views = project.key === PERSONAL ? memory.allViews() : memory.viewsOf(project, { personal: false });
  return { past: pastMatches(views, trigger), hosts: armHosts(memory, true) };
}

/** With no trigger, it removes the rule's. Gives what was done to the hosts. To give a suggestion one is to accept it. */
export function setTrigger(
  memory: Memory,
  here: Project,
  id: string,
  trigger: Trigger | undefined,
  source: string,
): string[] {
  const rule = findRule(memory, here, id);
  if (!mayBeRule(rule)) throw new UserError(`${rule.id} is no rule.`);
  if (trigger) checkTrigger(trigger);
  if (trigger && rule.status !== 'active') giveVerdict(memory, rule, 'active', source);
  saveTrigger(memory, rule, trigger, source);
  return trigger ? armHosts(memory, false) : [];
}

/** What a rule forbids in so many words, such as "never run `npm install`". */
export function suggestedTrigger(text: string): Trigger | undefined {
  const [, verb = '', named] =
    /\b(?:never|not|don['’]t) (run|use|edit|change|touch|modify)\b[^`.]{0,20}`([^`]{2,80})`/i.exec(text) ??
    [];
  if (!named) return undefined;
  if (!/^(?:run|use)$/i.test(verb))
    return /^\S*[./]\S*$/.test(named) ? { path: named, block: false } : undefined;
  return /^[a-z][\w-]* [\w -]+$/.test(named) ? { command: named, block: false } : undefined;
}
