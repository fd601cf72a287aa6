import {
  type Aside,
  type EventContext,
  isWhollyPrivate,
  type Opening,
  oneLine,
  type PrivateWords,
  roleOf,
  type TurnActivity,
  type TurnDetails,
  type TurnEvent,
  type WithTranscript,
  wordsOfUser,
} from '@hive-mind/shim-core/internal';
import type { ReadOptions } from './history-source.js';
import { activityOf, asidesOfSteps, type Step } from './steps.js';

/** A turn as a host's reader gathers it, for a hook or for harvest. */
export interface TurnDraft {
  context: EventContext & { turnId?: string };
  /** The first opened the turn. Any others were sent while the model was working. */
  prompts: (Opening & { midTurn?: boolean })[];
  reply?: { text: string; timestamp?: string; branch?: string };
  /** For a host whose history does not say how each call ended. Any other gives `steps`. */
  files: string[];
  commands: string[];
  steps: Step[];
  asides: Aside[];
  /** Another agent opened it, as if it were the user. */
  isNotTyped?: boolean;
  /** The turns that the user took back, this one included, by the time that it ended. */
  undone: TurnDraft[];
  finished: boolean;
}

export function newTurn(context: TurnDraft['context']): TurnDraft {
  return {
    context,
    prompts: [],
    files: [],
    commands: [],
    steps: [],
    asides: [],
    undone: [],
    finished: false,
  };
}

/** The answer is the user's, and the question is not, so it is set off as a quotation. */
export const answerTo = (question: string, answer: string, timestamp?: string): Aside => ({
  kind: 'answer',
  text: `> ${oneLine(question)}\n${answer.trim()}`,
  timestamp,
});

const openingOf = ({ prompts: [first] }: TurnDraft) => (first?.midTurn ? undefined : first);

/** The agent's words would give away what the user said in private. */
const isPrivate = ({ prompts, asides }: TurnDraft) =>
  [...prompts.map(({ text }) => text), ...wordsOfUser({ asides })].some(isWhollyPrivate);

function detailsOf(turn: TurnDraft, before: TurnDraft | undefined): TurnDetails {
  const { context, steps } = turn;
  const turnId = before?.context.turnId;
  const earlier = turnId && !turn.undone.includes(before) ? { turnId, steps: before.steps } : undefined;
  const asides = [...turn.asides, ...(steps.length > 0 ? asidesOfSteps(steps, context.cwd, earlier) : [])];
  return {
    type: 'details',
    ...context,
    opening: openingOf(turn),
    asides: isPrivate(turn) ? asides.filter(({ kind }) => roleOf(kind) === 'user') : asides,
    verdict: turn.isNotTyped ? 'not typed' : undefined,
  };
}

const undoingsIn = ({ undone }: TurnDraft) =>
  undone.map(
    (turn): TurnDetails => ({
      type: 'details',
      ...turn.context,
      opening: openingOf(turn),
      asides: [],
      verdict: 'undone',
    }),
  );

/** `turns` yields each turn as it begins and goes on filling it, so a turn is whole only when the next arrives. */
export function* turnEvents(
  turns: Iterable<TurnDraft>,
  { isIdle, modifiedAt, onUnfinished }: ReadOptions,
): Generator<TurnEvent | TurnDetails> {
  const dated = (timestamp = '') => (Number.isNaN(Date.parse(timestamp)) ? modifiedAt : timestamp);

  // V8 builds an object several times faster if it does not open with a spread.
  function* eventsOf(turn: TurnDraft, before?: TurnDraft): Generator<TurnEvent | TurnDetails> {
    const { context, prompts, reply } = turn;
    for (const prompt of prompts) {
      prompt.timestamp = dated(prompt.timestamp);
      yield { type: 'prompt', ...context, ...prompt };
      prompt.isUnhooked = false;
    }
    const details = detailsOf(turn, before);
    for (const aside of details.asides) aside.timestamp = dated(aside.timestamp);
    if (details.asides.length > 0 || details.verdict) yield details;
    if (!reply || isPrivate(turn)) return;
    const done = activityOf(turn.steps);
    const [files, commands] = [
      [...turn.files, ...done.files],
      [...turn.commands, ...done.commands],
    ];
    yield { type: 'reply', ...context, ...reply, timestamp: dated(reply.timestamp), files, commands };
  }

  let before: TurnDraft | undefined;
  let last: TurnDraft | undefined;
  for (const turn of turns) {
    if (last) yield* [...eventsOf(last, before), ...undoingsIn(last)];
    [before, last] = [last, turn];
  }
  // The model may be at work on the last turn. It is left for its hooks, or for a later harvest.
  if (last && (last.finished || isIdle)) yield* eventsOf(last, before);
  else if (last) onUnfinished?.(last.prompts.length);
  if (last) yield* undoingsIn(last);
}

/** What a hook takes from the end of a transcript. The last of them is of the latest turn. */
export function latestDetails(turns: TurnDraft[]): TurnDetails[] {
  return turns.flatMap((turn, index) => {
    const details = detailsOf(turn, turns[index - 1]);
    const queued = turn.prompts
      .filter(({ midTurn }) => midTurn)
      .map((prompt): Aside => ({ kind: 'prompt', ...prompt }));
    const own = { ...details, asides: [...queued, ...details.asides] };
    return turn.undone.includes(turn) ? [own, ...undoingsIn(turn)] : [...undoingsIn(turn), own];
  });
}

/** For the event of a turn that has just ended. The transcript may not have reached it. */
export function endOfTurn(turns: TurnDraft[], turnId: string | undefined): TurnActivity & WithTranscript {
  // A fork stamps the turns that it copies with the id of its own first, so the last of that id counts.
  const named = turns.findLast(({ context }) => context.turnId === turnId);
  const own = turnId ? turns.filter((turn) => turn === named || !turn.context.turnId) : turns.slice(-1);
  return { ...activityOf(own.flatMap(({ steps }) => steps)), readDetails: () => latestDetails(turns) };
}

export const isTurnEvent = (event: TurnEvent | TurnDetails): event is TurnEvent => event.type !== 'details';

export function learnPrivateWords(words: PrivateWords, event: TurnEvent | TurnDetails): void {
  for (const text of isTurnEvent(event) ? [event.text] : wordsOfUser(event)) words.learn(text);
}
