import type { Env, JsonObject, RunResult } from '@hive-mind/shim-core/internal';

export interface Question {
  /** The system prompt. */
  role: string;
  prompt: string;
  schema: JsonObject;
  /** The same schema, as OpenAI's strict mode wants it. */
  strictSchema: JsonObject;
  model?: string;
}

export interface Reply {
  /** It should be JSON. */
  text: string;
  /** Read and written, if the provider says. */
  tokens?: number;
}

/** A model that can be asked one question at a time. */
export interface Learner {
  /** What the policy knows it as: a host's id, or a server's name. */
  reader: string;
  /** Who receives the sessions, in words for the user. */
  recipient: string;
  /** Variables of this process have a say in where it sends, or on whose account. */
  isChosenByEnv: boolean;
  /** Throws a `UserError` with the provider's own words if there is no reply. */
  ask(question: Question, signal: AbortSignal): Promise<Reply>;
}

/** A host's program, in an empty folder of its own. */
export interface Program {
  run(args: string[], options?: { input?: string; env?: Env }): Promise<RunResult>;
  /** Gives the path. The file is deleted after the question. */
  write(name: string, text: string): string;
}

/** How to ask a host one question on the user's own login, with no tools, hooks or transcript. */
export interface OneShot {
  program: string;
  recipient(env: Env): string;
  /** The names of the variables that choose its provider or account. */
  providerVariables: RegExp;
  ask(question: Question, program: Program, env: Env): Promise<Reply>;
}

/** What this feature needs to know of a host. */
export interface LearningHost {
  id: string;
  name: string;
  oneShot?: OneShot;
  /** Where in a project it looks for skills. */
  skillsFolder?: string;
}

/** No later job would fare better. Its message quotes no conversation, so it may be kept. */
export class Unavailable extends Error {
  override name = 'UserError';
}

export const isServer = (name: string): boolean => /^https?:\/\//i.test(name) && URL.canParse(name);

export const canAsk = (hosts: readonly LearningHost[], name: string): boolean =>
  isServer(name) || hosts.some(({ id, oneShot }) => id === name && oneShot);
