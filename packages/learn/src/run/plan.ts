// What a run would send, for the user to agree to first.
import type { Memory } from '@hive-mind/core';
import { count, table } from '@hive-mind/kit';
import { estimateTokens, type Job, jobsOf } from '../jobs/job.js';
import { freeSessions } from '../jobs/leases.js';
import { isFinished, pendingSessions, type Scope } from '../jobs/sessions.js';
import type { Learner } from './learner.js';

const LISTED_PROJECTS = 15;

export interface Plan {
  provider: string;
  sessions: number;
  /** An estimate of what is sent and answered. */
  tokens: number;
  projects: { project: string; sessions: number; tokens: number }[];
  /** Sessions that are left out because they may still be going. */
  unfinished: number;
}

/** A session at a time, so that a long history is never all in memory. */
export function* plannedJobs(memory: Memory, scope: Scope): Generator<Job[]> {
  for (const session of freeSessions(memory, scope)) yield jobsOf(memory, scope, session);
}

export function planRun(memory: Memory, { reader, recipient }: Learner, given: Scope): Plan {
  const scope = { ...given, host: reader };
  const byProject = new Map<string, Plan['projects'][number]>();
  for (const jobs of plannedJobs(memory, scope)) {
    const project = jobs[0]?.project.key;
    if (project === undefined) continue;
    const { sessions = 0, tokens = 0 } = byProject.get(project) ?? {};
    byProject.set(project, {
      project,
      sessions: sessions + 1,
      tokens: jobs.reduce((sum, job) => sum + estimateTokens(memory, job), tokens),
    });
  }
  const projects = [...byProject.values()].sort((a, b) => b.tokens - a.tokens);
  const total = (field: 'sessions' | 'tokens') => projects.reduce((sum, each) => sum + each[field], 0);
  const unfinished = scope.now
    ? 0
    : pendingSessions(memory, scope).filter((session) => !isFinished(session)).length;
  return { provider: recipient, sessions: total('sessions'), tokens: total('tokens'), projects, unfinished };
}

const roughly = (tokens: number) => `about ${count(Number(tokens.toPrecision(2)), 'token')}`;

export function planLines({ provider, sessions, tokens, projects, unfinished }: Plan): string[] {
  const listed = projects
    .slice(0, LISTED_PROJECTS)
    .map((each) => [`  ${each.project}`, count(each.sessions, 'session'), roughly(each.tokens)]);
  return [
    sessions > 0
      ? `${count(sessions, 'session')}, ${roughly(tokens)}, would go to ${provider}:`
      : 'There is no finished session to learn from.',
    ...table(listed),
    ...(projects.length > listed.length
      ? [`  and ${count(projects.length - listed.length, 'more project')}`]
      : []),
    ...(unfinished > 0
      ? [
          `${count(unfinished, 'session')} may still be going. --now learns from ${unfinished === 1 ? 'it' : 'them'} too.`,
        ]
      : []),
  ];
}
