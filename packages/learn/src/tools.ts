// So that a running agent of any host can do the jobs of its own project.
import { defineTool, described, editableWorkspace, type Tool, type ToolContext } from '@hive-mind/kit/tools';
import * as z from 'zod/mini';
import { submit } from './answers/submit.js';
import { promptFor } from './jobs/job.js';
import { freeSessions, type LentJob, nextJob } from './jobs/leases.js';
import { SCHEMA } from './jobs/prompt.js';

const scopeOf = (context: ToolContext) => ({
  host: context.caller.host,
  project: editableWorkspace(context),
});

const learnNext = defineTool({
  title: 'Take a session to learn from',
  description:
    'Only when the user asks you to learn from past sessions: gives one, with instructions. Answer it with learn_submit.',
  annotations: {},
  core: true,
  input: z.object({}),
  run(_, context) {
    const [memory, scope] = [context.memory(), scopeOf(context)];
    const job = nextJob(memory, scope);
    if (!job) return { job: null };
    return {
      job: job.id,
      prompt: promptFor(memory, scope, job),
      schema: SCHEMA,
      other_sessions_left: freeSessions(memory, scope).length,
    };
  },
});

const learnSubmit = defineTool({
  title: 'Submit what was learned',
  description: 'Answer a job from learn_next. A fact that does not quote its session is rejected.',
  annotations: {},
  core: true,
  input: z.object({
    job: z.string(),
    facts: described(z.array(z.looseObject({})), "As the job's schema says."),
  }),
  run({ job, facts }, context) {
    const memory = context.memory();
    const own = memory.viewsOf(scopeOf(context).project, { personal: false });
    const isOwn = ({ store, reader, project }: LentJob) =>
      reader === context.caller.host &&
      own.some((view) => view.store === store && view.projects.includes(project));
    return submit(memory, job, { facts }, isOwn);
  },
});

export const LEARN_TOOLS: Record<string, Tool> = { learn_next: learnNext, learn_submit: learnSubmit };
