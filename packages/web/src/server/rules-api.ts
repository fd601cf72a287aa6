import { previewTrigger, setTrigger } from '@hive-mind/actions';
import {
  addRule,
  editRule,
  judgeRules,
  listRules,
  type Memory,
  matchingPassage,
  type Rule,
  type Saved,
  UserError,
} from '@hive-mind/core';
import { whatIsLeftOut } from '@hive-mind/shim-core/internal';
import { z } from 'zod';
import { Gone, name, prose, reader, writer } from './endpoint.js';
import { projectNamed } from './projects.js';

const SOURCE = 'console';
const QUOTED_SOURCES = 20;

const text = prose.trim().min(1, 'Give the words of the rule.');

function quotesOf(memory: Memory, rule: Rule, ids: string[]) {
  return ids.flatMap((id) => {
    const record = memory.find(id)?.record;
    if (!record) return [];
    return {
      id,
      host: record.host,
      created_at: record.created_at,
      passage: matchingPassage(record, rule.quote ?? rule.text),
    };
  });
}

function answerTo(saved: Saved, words: string) {
  if (!saved.saved) throw new UserError(saved.reason);
  return { id: saved.id, notice: saved.reason ?? whatIsLeftOut(words) };
}

const judging = (status: 'active' | 'dismissed') =>
  writer({ project: name, ids: z.array(name).min(1).max(200) }, (memory, { project, ids }) => ({
    rules: judgeRules(memory, projectNamed(memory, project), ids, status, SOURCE),
  }));

const pattern = z
  .string()
  .trim()
  .transform((given) => given || undefined)
  .optional();
const patterns = { command: pattern, path: pattern };

const rulesOf = (memory: Memory, project: string) => listRules(memory.viewsOf(projectNamed(memory, project)));

export const rulesReads = {
  rules: reader({ project: name }, (memory, { project }) => ({ rules: rulesOf(memory, project) })),

  rule: reader({ project: name, id: name }, (memory, { project, id }) => {
    const rule = rulesOf(memory, project).find((each) => each.id === id);
    if (!rule) throw new Gone('This project has no such rule. It may just have been forgotten.');
    return {
      rule,
      sources: quotesOf(memory, rule, rule.sources.slice(0, QUOTED_SOURCES)),
      contradicted: quotesOf(memory, rule, rule.would_replace ? [rule.would_replace] : []).at(0),
      replacement: quotesOf(memory, rule, rule.replaced_by ? [rule.replaced_by] : []).at(0),
    };
  }),
};

export const rulesWrites = {
  'add-rule': writer({ project: name, text }, (memory, input) =>
    answerTo(addRule(memory, projectNamed(memory, input.project), input.text, SOURCE), input.text),
  ),

  'edit-rule': writer({ project: name, id: name, text }, (memory, input) =>
    answerTo(editRule(memory, projectNamed(memory, input.project), input.id, input.text, SOURCE), input.text),
  ),

  'preview-trigger': reader({ project: name, ...patterns }, (memory, { project, ...given }) =>
    previewTrigger(memory, projectNamed(memory, project), { ...given, block: false }),
  ),

  'set-trigger': writer(
    { project: name, id: name, ...patterns, block: z.boolean() },
    (memory, { project, id, ...trigger }) => ({
      hosts: setTrigger(memory, projectNamed(memory, project), id, trigger, SOURCE),
    }),
  ),

  'remove-trigger': writer({ project: name, id: name }, (memory, { project, id }) => ({
    hosts: setTrigger(memory, projectNamed(memory, project), id, undefined, SOURCE),
  })),

  'accept-rules': judging('active'),
  'dismiss-rules': judging('dismissed'),
};
