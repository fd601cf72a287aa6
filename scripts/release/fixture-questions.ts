// What a kept home is asked. Later versions may add fields, and are free to change ranking and wording.
import { REMEMBERED } from './day/texts.js';

interface Question {
  /** None may connect to the sync server, as `sync status` does. */
  args: string[];
  /** The only fields to keep, at any depth, of an answer that also holds counts, scores or wording. */
  fields?: string[];
}

const SETTINGS = ['exclude', 'eagerness', 'project_hosts', 'own_store', 'hermes_senders'];
const ENTITY = ['id', 'type', 'name', 'properties', 'team', 'relations'];
const RELATION = ['source', 'relation_type', 'target', 'confidence', 'since'];

const call = (tool: string, args: object = {}) => ['mcp', 'call', tool, '--args', JSON.stringify(args)];

export const QUESTIONS: Question[] = [
  { args: ['export', '--tombstones'] },
  ...SETTINGS.map((name) => ({ args: ['config', 'get', name] })),
  { args: ['injected', '--session', 'second'] },
  { args: ['injected', '--session', 'third'] },
  { args: ['task', 'list'] },
  { args: ['lock', 'list'] },
  { args: ['msg', 'inbox', '--peer', 'bo'] },
  { args: ['handoff', 'list', '--all'] },
  { args: ['peers', '--all'], fields: ['peers', 'name', 'host', 'session_id'] },
  { args: ['sync', 'projects'], fields: ['projects', 'project', 'frames', 'leaves'] },
  { args: call('get_identity'), fields: ['name', 'role'] },
  // Each of these has one item for an answer, so that no order is kept.
  ...['task', 'flag'].map((category) => ({ args: call('get_awareness', { category }) })),
  { args: call('search_entities', { query: REMEMBERED.person, limit: 1 }), fields: [...ENTITY, ...RELATION] },
  {
    args: call('recall_memory', { query: 'porcelain', workspace: REMEMBERED.workspace, limit: 1 }),
    fields: ['id', 'content', 'project'],
  },
  { args: call('list_workspaces'), fields: ['workspaces', 'id', 'name', 'group', 'created'] },
];

/** These tombstones are dated when the spool happens to be drained. */
const DATED_AT_DRAIN = ['withheld', 'retracted'];

/** Leaves out how an injected line is worded, and empty fields, which a later version may drop. */
function ifStored(this: { reason?: string }, key: string, value: unknown): unknown {
  const isOfDrain = key === 'at' && DATED_AT_DRAIN.includes(this.reason ?? '');
  return key === 'line' || isOfDrain || value === null || value === 0 ? undefined : value;
}

export function onlyStored(output: unknown[], { fields }: Question): unknown[] {
  const named = JSON.parse(JSON.stringify(output, fields));
  return JSON.parse(JSON.stringify(named, ifStored));
}
