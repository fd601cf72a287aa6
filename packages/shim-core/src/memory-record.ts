import type { TurnActivity } from './hook-event-types.js';
import type { HookFrame, Importance, Labels } from './hook-frame.js';
import type { Kind, Provenance, Role } from './provenance.js';

/** A stored frame as commands print it: a search hit without its score, and a line of an export. */
export interface MemoryRecord extends Provenance, TurnActivity {
  id: string;
  content: string;
  summary: string;
  role: Role;
  host: string;
  session_id: string;
  project: string;
  importance: Importance;
  created_at: string;
  /** An I-frame stands alone, a P-frame builds on its parent, and a B-frame corrects it. */
  frame_type?: 'I' | 'P' | 'B' | 'skill';
  skill_id?: string;
  /** The ids that the skill's earlier versions had, oldest first. */
  skill_lineage?: string[];
  parent?: string;
  /** For what was learned: the frames that it rests on, the quoted one first. It goes when one of them is forgotten. */
  sources?: string[];
  pinned?: boolean;
  project_root?: string;
  cwd?: string;
  branch?: string;
  host_version?: string;
  /** The machine that it came from, if that is not this one. It is the label `machine`. */
  machine?: string;
  /** The user rewound the conversation to before it. It is the label `undone`. */
  undone?: boolean;
  scripted?: boolean;
  match_by_text?: boolean;
  labels?: Labels;
}

/** The fields of a record that follow from the others. */
export function frameTypeOf(
  kind: Kind,
  parent: string | undefined,
  { skill_id, skill_lineage }: Labels = {},
): Pick<MemoryRecord, 'frame_type' | 'skill_id' | 'skill_lineage'> {
  if (kind === 'correction') return { frame_type: 'B' };
  if (kind !== 'skill') return { frame_type: parent ? 'P' : 'I' };
  return { frame_type: 'skill', skill_id, skill_lineage: skill_lineage ? skill_lineage.split(' ') : [] };
}

export function sourcesOf(kind: Kind, parent: string | undefined, labels: Labels = {}): string[] | undefined {
  if (!parent || (kind !== 'fact' && kind !== 'skill')) return undefined;
  return [parent, ...(labels.sources?.split(' ') ?? [])];
}

export function frameOfRecord(record: MemoryRecord): HookFrame & Provenance {
  return {
    id: record.id,
    role: record.role,
    kind: record.kind,
    turn: record.turn,
    origin: record.origin,
    author: record.author,
    content: record.content,
    summary: record.summary,
    importance: record.importance,
    scope: record.session_id,
    source: record.host,
    parent: record.parent,
    metadata: {
      project: record.project,
      project_root: record.project_root,
      cwd: record.cwd ?? '',
      timestamp_iso: record.created_at,
      target_version: record.host_version,
      branch: record.branch,
      files: record.files,
      commands: record.commands,
      scripted: record.scripted,
      match_by_text: record.match_by_text,
      labels: record.labels,
    },
  };
}
