// A procedure that recurs is proposed as a skill. Accepting it saves a frame, whose words no later answer changes.
import {
  type Fact,
  Facts,
  giveVerdict,
  HABIT_SESSIONS,
  isoTime,
  learnedLabels,
  type Memory,
  notesOfKind,
  removeMany,
  save,
  UserError,
  type View,
  verdictsIn,
} from '@hive-mind/core';
import {
  DAY_MS,
  encodeNote,
  type MemoryRecord,
  type Project,
  shortHash,
} from '@hive-mind/shim-core/internal';
import { projectOf } from '../jobs/job.js';
import { skillFile, skillName } from './skill-file.js';

export const UNUSED_DAYS = 90;
const MAX_SAYINGS = 1000;
const CITED = 3;
const SOURCE = 'cli';

export interface Skill {
  id: string;
  name: string;
  /** An `unused` one is still active, and is offered for retirement. */
  status: 'proposed' | 'active' | 'unused' | 'dismissed';
  /** The text of its `SKILL.md`. */
  content: string;
  /** How many sessions carried it out. */
  sessions: number;
  last_used?: string;
  /** The key of its procedure, and the frame that says it: the skill's own, or the procedure's latest. */
  key: string;
  record: MemoryRecord;
  procedure?: Fact;
}

/** A verdict on a skill's key must not count as one on its procedure, whose later sayings the user has not read. */
const skillKey = (procedureKey: string) => shortHash('skill', procedureKey);

function lastRecalled(views: View[], id: string): string | undefined {
  const times = views.flatMap(
    ({ store }) => store.value<number>('SELECT max(at) FROM injections WHERE instr(items, ?)', id) ?? [],
  );
  return times.length > 0 ? isoTime(Math.max(...times)) : undefined;
}

export function skillsIn(views: View[]): Skill[] {
  const procedures = new Facts(views).learned(['procedure'], MAX_SAYINGS);
  const verdicts = verdictsIn(views);
  const accepted = notesOfKind(views, 'skill').flatMap((record): Skill[] => {
    const key = record.labels?.procedure;
    if (!key) return [];
    const procedure = procedures.find((each) => skillKey(each.key) === key);
    const uses = [
      record.created_at,
      verdicts.get(key)?.created_at,
      procedure?.record.created_at,
      lastRecalled(views, record.id),
    ];
    const last_used =
      uses
        .flatMap((time) => time ?? [])
        .sort()
        .at(-1) ?? record.created_at;
    const status = Date.now() - Date.parse(last_used) > UNUSED_DAYS * DAY_MS ? 'unused' : 'active';
    const { id, content, skill_id: name = '' } = record;
    return [
      { id, name, status, content, sessions: procedure?.sessions ?? 0, last_used, key, record, procedure },
    ];
  });

  const names = new Set(accepted.map(({ name }) => name));
  const proposed = procedures
    .filter(
      ({ key, sessions, status }) =>
        sessions >= HABIT_SESSIONS &&
        status !== 'replaced' &&
        !accepted.some((skill) => skill.key === skillKey(key)),
    )
    .sort((a, b) => a.key.localeCompare(b.key))
    .map((procedure): Skill => {
      const { id, record, sessions } = procedure;
      const key = skillKey(procedure.key);
      const wanted = skillName(learnedLabels(record).name ?? '');
      const name = names.has(wanted) ? `${wanted}-${key.slice(0, 4)}` : wanted;
      names.add(name);
      const status = verdicts.get(key)?.labels?.status === 'dismissed' ? 'dismissed' : 'proposed';
      return { id, name, status, content: skillFile(name, record.content), sessions, key, record, procedure };
    });
  return [...accepted, ...proposed];
}

export const skillsOf = (memory: Memory, project: Project): Skill[] => skillsIn(memory.viewsOf(project));

export const isAccepted = ({ record }: Skill): boolean => record.kind === 'skill';

/** By its name, or the start of its id. */
export function findSkill(memory: Memory, project: Project, name: string): Skill {
  const skills = skillsOf(memory, project);
  const named = skills.filter((skill) => skill.name === name);
  const [skill, other] = named.length > 0 ? named : skills.filter(({ id }) => name && id.startsWith(name));
  if (!skill || other) throw new UserError(`No one skill is called ${name}. \`skills --all\` lists them.`);
  return skill;
}

/** To accept one again is to keep it, and its days without use are counted afresh. */
export function acceptSkill(memory: Memory, skill: Skill): void {
  const { name, key, content, record, procedure } = skill;
  giveVerdict(memory, skill, 'active', SOURCE);
  if (isAccepted(skill)) return;
  // It cites what was said, and not the learned frames, so that it outlives `learn --undo`.
  const sayings = procedure?.sayings ?? [];
  const [parent, ...sources] = new Set(
    [...sayings.slice(0, CITED), ...sayings.slice(-1)].flatMap((saying) => saying.record.sources?.[0] ?? []),
  );
  const labels = {
    skill_id: name,
    procedure: key,
    cues: learnedLabels(record).cues ?? '',
    sources: sources.join(' '),
  };
  const note = encodeNote({
    kind: 'skill',
    origin: 'learn',
    author: 'model',
    text: content,
    source: SOURCE,
    project: projectOf(record),
    labels,
  });
  const { saved, reason } = save(memory, {
    ...note,
    id: shortHash('skill', key, note.metadata.timestamp_iso),
    parent,
  });
  if (!saved) throw new UserError(reason);
}

/** An accepted one is retired. Neither is proposed again. */
export function dismissSkill(memory: Memory, skill: Skill): void {
  giveVerdict(memory, skill, 'dismissed', SOURCE);
  if (isAccepted(skill)) removeMany(memory, memory.require(skill.id).store, [skill.id], 'cleared');
}
