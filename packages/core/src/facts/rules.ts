// What the user does with rules. A verdict is a frame, so it is exported, synced and spared like any note.

import {
  type Author,
  encodeNote,
  isWhollyPrivate,
  type MemoryRecord,
  type Note,
  PERSONAL,
  type Project,
  SAVED_BY_USER,
  shortHash,
  type Trigger,
  whatIsLeftOut,
} from '@hive-mind/shim-core/internal';
import { type Saved, save } from '../ingest/save.js';
import { correct, saveAsUser } from '../ingest/user-saves.js';
import type { Memory, View } from '../memory.js';
import { encodeProjectNote } from '../projects/notes.js';
import { UserError } from '../store/store-error.js';
import { HABIT_SESSIONS } from './habits.js';
import { keyOf } from './key.js';
import { groundsOf, learnedLabels } from './learned.js';
import { type Fact, type FactStatus, Facts, isLearned, mayBeRule } from './read.js';
import { mayStop, saveTrigger, stopCounts, triggersIn } from './triggers.js';

/** More than this are not listed. */
export const MAX_RULES = 1000;
const ORDER: FactStatus[] = ['active', 'suggested', 'replaced', 'dismissed'];

export interface Rule {
  id: string;
  text: string;
  status: FactStatus;
  author: Author;
  /** The frames that say it, newest first. */
  sources: string[];
  /** How many sessions it was typed in. */
  sessions: number;
  /** `fired` is how often it has stopped an action on this machine. */
  trigger: (Trigger & { fired: number }) | null;
  project: string;
  created_at: string;
  replaced_by?: string;
  /** For a model's: the user's words that it rests on. */
  quote?: string;
  /** For a model's: the frame with the rule that it would replace, if it were accepted. */
  would_replace?: string;
}

function allRules(views: View[]): Fact[] {
  const facts = new Facts(views);
  const [habits, rules] = [facts.habits(), facts.rules(MAX_RULES).filter(mayBeRule)];
  const learned = facts
    .learned(['rule', 'request'], MAX_RULES)
    .filter(({ kind, sessions }) => kind === 'learned rule' || sessions >= HABIT_SESSIONS);
  const all = [
    ...learned,
    ...habits.filter(({ isAccepted }) => !isAccepted),
    ...facts.latest(['suggestion'], MAX_RULES),
  ];
  const counted = rules.map((rule) => ({
    ...rule,
    ...pickCounts([...habits, ...learned].find(({ key }) => key === rule.key) ?? rule),
  }));
  return [
    ...counted,
    ...all.filter(({ key }, at) => ![...rules, ...all.slice(0, at)].some((other) => other.key === key)),
  ];
}

const pickCounts = ({ sayings, sessions }: Fact) => ({ sayings, sessions });

function toRule({ id, text, status, record, sayings, sessions, standIn }: Fact): Rule {
  const { author, project, created_at } = record;
  const sources = [...new Set(sayings.map(({ record }) => record.sources?.[0] ?? record.id))];
  const { quote, replaces_in } = learnedLabels(record);
  return {
    id,
    text,
    status,
    author,
    sources,
    sessions,
    trigger: null,
    project,
    created_at,
    replaced_by: standIn?.record.id,
    quote,
    would_replace: status === 'suggested' ? replaces_in : undefined,
  };
}

/** Active ones first, then the suggestions. */
export function listRules(views: View[]): Rule[] {
  const triggerOf = triggersIn(views);
  let counts: Map<string, number> | undefined;
  return allRules(views)
    .sort((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status))
    .map((rule) => {
      const trigger = mayStop(rule) && triggerOf(rule);
      if (trigger) counts ??= stopCounts(views);
      return { ...toRule(rule), trigger: trigger ? { ...trigger, fired: counts?.get(rule.key) ?? 0 } : null };
    });
}

/** By its id or that of any source, or by a start of one that no other rule shares. Any learned fact is judged as a rule is. */
export function findRule(memory: Memory, project: Project, id: string): Fact {
  const owner = memory.find(id.replace(/-\d+$/, ''))?.record;
  const views = memory.viewsOf(
    owner && owner.project !== PERSONAL ? { key: owner.project, root: owner.project_root } : project,
  );
  const listed = allRules(views);
  const learned = new Facts(views).learned(['rule', 'decision', 'lesson', 'summary', 'request'], MAX_RULES);
  const rules = [...listed, ...learned.filter(({ id }) => !listed.some((rule) => rule.id === id))];
  const tests = [
    (rule: Fact) => rule.id === id,
    (rule: Fact) => rule.sayings.some((saying) => saying.id === id),
    (rule: Fact) => rule.id.startsWith(id),
  ];
  const [rule, other] = tests.map((test) => rules.filter(test)).find((found) => found.length > 0) ?? [];
  if (!rule || !id) throw new UserError(`No rule has the id ${id}. \`rules --all\` lists them.`);
  if (other) throw new UserError(`${id} could be ${rule.id} or ${other.id}. Give more of the id.`);
  return rule;
}

export function giveVerdict(
  memory: Memory,
  { key, record }: Pick<Fact, 'key' | 'record'>,
  status: FactStatus,
  source: string,
): void {
  const project = { key: record.project, root: record.project_root };
  const note = encodeNote({
    kind: 'verdict',
    ...SAVED_BY_USER,
    text: `The rule ${record.id} is ${status}.`,
    source,
    project,
    importance: 'normal',
    // A learned fact may be undone, and must not then come back in other words.
    labels: { fact: key, status, ...(record.kind === 'fact' && { grounds: groundsOf(record) }) },
  });
  const { saved, reason } = save(memory, {
    ...note,
    id: shortHash('verdict', key, status, note.metadata.timestamp_iso),
    parent: record.id,
  });
  if (!saved) throw new UserError(reason);
}

/** Either all of them are found, or nothing changes. */
export function judgeRules(
  memory: Memory,
  project: Project,
  ids: string[],
  status: 'active' | 'dismissed',
  source: string,
): Rule[] {
  return ids
    .map((id) => findRule(memory, project, id))
    .map((rule) => {
      giveVerdict(memory, rule, status, source);
      return { ...toRule(rule), status };
    });
}

export function addRule(
  memory: Memory,
  project: Project,
  text: string,
  source: string,
  { cwd, labels }: Pick<Note, 'cwd' | 'labels'> = {},
): Saved {
  if (isWhollyPrivate(text)) throw new UserError(`Nothing was saved. ${whatIsLeftOut(text) ?? ''}`);
  const note = encodeProjectNote(memory, {
    ...SAVED_BY_USER,
    text,
    source,
    project,
    cwd,
    labels,
    importance: 'critical',
  });
  const saved = saveAsUser(memory, note);
  if (!saved.saved) throw new UserError(saved.reason);
  return upheld(memory, saved, source);
}

/** A rule that the user has just saved holds, even if they had dismissed or edited the same words. */
export function upheld(memory: Memory, saved: Saved, source: string): Saved {
  const isStored = saved.saved && saved.reason === undefined;
  const record = isStored ? memory.find(saved.id)?.record : undefined;
  if (record?.importance !== 'critical') return saved;
  const views = memory.viewsOf({ key: record.project, root: record.project_root });
  const rule = new Facts(views).rules(MAX_RULES).find(({ key }) => key === keyOf(record.content));
  if (rule && rule.status !== 'active') giveVerdict(memory, rule, 'active', source);
  return saved;
}

/** The new words are the user's own rule, and the old ones stay in history. */
export function editRule(memory: Memory, project: Project, id: string, text: string, source: string): Saved {
  const rule = findRule(memory, project, id);
  const { record } = rule;
  if (keyOf(text) === rule.key) {
    giveVerdict(memory, rule, 'active', source);
    return { id: rule.id, saved: true };
  }
  if (!mayBeRule(rule)) return correct(memory, record.id, text, source);
  // A correction would mark all of a prompt as outdated, and a request was never wrong.
  const isWhole =
    !record.turn || (rule.kind !== 'request' && !isLearned(rule) && rule.text === record.content.trim());
  const saved = isWhole
    ? upheld(memory, correct(memory, record.id, text, source, 'critical'), source)
    : addRule(memory, { key: record.project, root: record.project_root }, text, source, {
        labels: { edits: rule.key },
      });
  if (record.turn) giveVerdict(memory, rule, 'replaced', source);
  handTriggerOn(memory, rule, saved, source);
  return saved;
}

const rulesBeside = (memory: Memory, { project, project_root }: MemoryRecord) => {
  const views = memory.viewsOf({ key: project, root: project_root });
  return { rules: new Facts(views).rules(MAX_RULES), triggerOf: triggersIn(views) };
};

function handTriggerOn(memory: Memory, old: Fact, { id }: Saved, source: string): void {
  const { rules, triggerOf } = rulesBeside(memory, old.record);
  const [trigger, heir] = [triggerOf(old), rules.find(({ record }) => record.id === id)];
  if (trigger && heir) saveTrigger(memory, heir, trigger, source);
}

/** A correction of any memory. If that was a rule and this is one, its trigger goes with it. */
export function correctMemory(memory: Memory, id: string, text: string, source: string): Saved {
  const { rules } = rulesBeside(memory, memory.require(id).record);
  const saved = correct(memory, id, text, source);
  for (const rule of rules)
    if (rule.record.id === id && mayStop(rule)) handTriggerOn(memory, rule, saved, source);
  return saved;
}

export const ruleText = (memory: Memory, project: Project, id: string): string =>
  findRule(memory, project, id).text;
