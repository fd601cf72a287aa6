/** How a host differs from the usual, as far as the shared code needs to know. Its events carry these. */
export interface HostTraits {
  /**
   * When a session is briefed: by default, at its `start`. `first-prompt` is for a host that cannot inject then, and
   * `both` for one that may lose what is injected then but has sessions with no prompt event.
   */
  briefing?: 'start' | 'first-prompt' | 'both';
  /** What it was given at session start is no part of the conversation that it resumes. */
  losesStartOnResume?: boolean;
  /** A turn keeps its id when a fork copies it into another session. */
  turnIdsUniqueAlone?: boolean;
  historyLacksTurnIds?: boolean;
  /** What is injected lasts for one turn, so every prompt brings the briefing, and recall may repeat itself. */
  dropsInjections?: boolean;
  /** A file in the project that the host always reads. Only the `rules_file` setting makes us write it. */
  rulesFile?: { path: string; header: string };
  /** The project's own instructions to it. Of each list, it reads the first file that exists. */
  instructionFiles?: string[][];
  /** It talks to other people too, and its own shim knows whose turn each is. */
  isGateway?: boolean;
  /** Its process ends with its session. Any other host's may run on long after a session is closed. */
  oneSessionPerProcess?: boolean;
  /** It fires no event on resume, so any prompt may come from a new process. */
  resumesSilently?: boolean;
  /** The environment variable in which it names the session to the commands that it runs. */
  sessionVariable?: string;
  /** The environment variable that tells where a session can be woken by the host's own means. */
  wakeVariable?: string;
  /**
   * Its terminals may share one server, which runs their hooks in the environment of the first. That process has this
   * `argument`, and a terminal that is in a turn shows the pattern `whenWorking`.
   */
  sharedServer?: { argument: string; whenWorking: string };
}

export const briefsAtStartAlone = ({ briefing = 'start' }: HostTraits): boolean => briefing === 'start';

/** Whether a session that starts for this reason must be told again what it was told at its first start. */
export const hasLostStart = (traits: HostTraits, reason?: string): boolean =>
  reason === 'resume' && traits.losesStartOnResume === true;
