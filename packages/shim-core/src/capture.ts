import { encodeActivity, encodeInProject } from './frame-encoder.js';
import { textFingerprint } from './frame-id.js';
import { shortHash } from './hash.js';
import type {
  ActivityEvent,
  HistoryEvent,
  HookEvent,
  PromptEvent,
  ReplyEvent,
  TurnActivity,
  TurnEvent,
  WithTranscript,
} from './hook-event-types.js';
import type { SealedFrame } from './hook-frame.js';
import type { Policy } from './policy.js';
import { PrivateWords } from './private-words.js';
import type { Project } from './project.js';
import { isWhollyPrivate } from './redaction.js';
import type { SessionJournal } from './session-state.js';
import { withheld, writeToSpool } from './spool.js';
import { sealDetails, wordsOfUser } from './turn-details.js';

const LONGEST_TURN_MS = 12 * 3_600_000;
/** A host writes a prompt down once its hooks have run. */
const SAME_MOMENT_MS = 15_000;

/** The way from an event into the spool. With `keep` off, only notes without text get there. */
export class Capture {
  constructor(
    private readonly dataDir: string,
    private readonly project: Project,
    private readonly journal: SessionJournal,
    private readonly policy: Policy,
    private readonly keep: boolean,
  ) {}

  prompt(event: PromptEvent): SealedFrame {
    const { journal, project } = this;
    const { openTurn = false } = journal.read();
    // The turn before was interrupted, so no hook has read it.
    if (openTurn !== false && openTurn !== event.turnId) this.details(event);
    if (event.readDetails) journal.record({ openTurn: event.turnId ?? '' });
    const frame = encodeInProject(event, project, 'hook', journal.privateWords(project, [event.text]));
    const isKept = this.keep && !isWhollyPrivate(event.text);
    this.noteTurn(event.turnId ?? '', isKept);
    if (!isKept) this.withhold(frame);
    else if (frame.content) writeToSpool(this.dataDir, { kind: 'frame', frame });
    // Whatever an interrupted turn left behind is not this turn's doing.
    this.journal.takeActivity();
    if (frame.metadata.match_by_text) {
      const turn = { prompt: frame.id, words: textFingerprint(frame), at: Date.now() };
      this.journal.record({ turn, turnBefore: this.journal.read().turn });
    }
    return frame;
  }

  activity(event: ActivityEvent): void {
    if (this.keep)
      this.journal.addActivity(encodeActivity(event, this.project, this.journal.privateWords(this.project)));
  }

  /** Gives what the turn did, if that may be kept. */
  reply(event: ReplyEvent): TurnActivity {
    this.settleOpening(event);
    const isAnswerPrivate = this.details(event);
    const done = [...this.journal.takeActivity(), event];
    const files = done.flatMap((activity) => activity.files ?? []);
    const commands = done.flatMap((activity) => activity.commands ?? []);
    const hidden = this.journal.privateWords(this.project, [event.text]);
    const encoded = encodeInProject({ ...event, files, commands }, this.project, 'hook', hidden);
    const isKept = this.keep && !isAnswerPrivate && !this.answersWithheld(event.turnId ?? '');
    const frame = event.turnId ? encoded : this.joinUnnamedTurn(encoded, event.continued);
    if (frame.content && isKept) writeToSpool(this.dataDir, { kind: 'frame', frame });
    else if (frame.content) this.withhold(frame);
    return isKept ? frame.metadata : {};
  }

  /** Takes what is new in the transcript's latest turns. Gives whether the user said something wholly private in the last. */
  details(event: HookEvent & WithTranscript): boolean {
    const { journal, project, policy } = this;
    const turns = event.readDetails?.() ?? [];
    const {
      hasWithheld,
      withheldTurn = false,
      beganAt,
      isFork,
      hadPrivateText,
      openTurn,
      taken,
    } = journal.read();
    const hidden =
      turns.length > 0 ? journal.privateWords(project, turns.flatMap(wordsOfUser)) : new PrivateWords();
    // If no hook saw the session begin, only harvest can tell what was said before.
    const hasGaps = Boolean(
      !beganAt || hasWithheld || isFork || hadPrivateText || policy.whyNotKeepSaid(beganAt, Date.now()),
    );
    const sealing = { project, origin: 'hook', hidden, settings: policy.settings, hasGaps } as const;
    // What a fork has copied may have been forgotten or withheld in its own session.
    const isCopied = ({ metadata }: SealedFrame) =>
      isFork && Date.parse(metadata.timestamp_iso) < (beganAt ?? 0);
    const fresh: string[] = [];
    const isNew = (mark: string) => !taken.includes(mark) && fresh.push(mark) > 0;

    for (const turn of turns) {
      // Nothing that was withheld may reach even the spool, and the journal knows only of the latest turn.
      const mayBeWithheld = turn === turns.at(-1) ? withheldTurn !== false : hasWithheld;
      const isKept = this.keep && !mayBeWithheld && !policy.whyNotStore({ project, folder: turn.cwd });
      const sealed = sealDetails(turn, sealing);
      if (!sealed) continue;
      const wasPaused = ({ metadata }: SealedFrame) =>
        policy.whyNotKeepSaid(
          Date.parse(sealed.beganAt ?? metadata.timestamp_iso),
          Date.parse(metadata.timestamp_iso),
        );
      const frames = sealed.frames.filter(
        (frame) =>
          isKept && !wasPaused(frame) && !isCopied(frame) && isNew(shortHash(frame.id, frame.content)),
      );
      const verdict =
        sealed.verdict && isNew(shortHash(sealed.turn, sealed.verdict)) ? sealed.verdict : undefined;
      if (frames.length > 0 || verdict)
        writeToSpool(this.dataDir, { kind: 'details', ...sealed, frames, verdict });
    }
    if (openTurn !== undefined || fresh.length > 0) journal.record({ taken: fresh, openTurn: false });
    return turns.slice(-1).flatMap(wordsOfUser).some(isWhollyPrivate);
  }

  history({ messages }: HistoryEvent): void {
    const { turn, hasWithheld } = this.journal.read();
    this.journal.takeActivity();
    // The transcript holds what was said under pause, which must not reach even the spool. Harvest can sort that out.
    const wasPaused = ({ timestamp }: TurnEvent) => this.policy.whyNotKeepSaid(Date.parse(timestamp ?? ''));
    if (this.keep && (hasWithheld || messages.some(wasPaused))) return;
    const hidden = new PrivateWords();
    // A session that fired no prompt event had nobody at the keyboard.
    const frames = messages
      .map((message) => {
        hidden.learn(message.text);
        return encodeInProject({ ...message, scripted: !turn.prompt }, this.project, 'hook', hidden);
      })
      .filter((frame) => frame.content);
    if (frames.length === 0) return;
    const { project } = this;
    if (this.keep) {
      writeToSpool(this.dataDir, { kind: 'history', project, frames });
    } else {
      this.journal.record({ hasWithheld: true });
      writeToSpool(this.dataDir, {
        kind: 'withheld-history',
        fingerprints: frames.map(textFingerprint),
      });
    }
  }

  /** The prompt hook may have been given the text that a command expands to. What was typed takes its place. */
  private settleOpening({ opening, continued, readDetails, ...context }: ReplyEvent): void {
    const { journal, project } = this;
    const { prompt, reply, words, at = 0 } = journal.read().turn;
    // An opening from before the hook is the turn before's, in a transcript that lags.
    const writtenAfter = Date.parse(opening?.timestamp ?? '') - at;
    const isSameTurn = writtenAfter >= 0 && writtenAfter < SAME_MOMENT_MS;
    if (!opening || !prompt || reply || continued || !isSameTurn || this.answersWithheld('')) return;
    const typed: PromptEvent = { ...context, ...opening, type: 'prompt' };
    const frame = encodeInProject(typed, project, 'hook', journal.privateWords(project, [typed.text]));
    if (textFingerprint(frame) === words) return;
    writeToSpool(this.dataDir, { kind: 'retraction', project, id: prompt });
    this.prompt(typed);
  }

  private noteTurn(turn: string, isKept: boolean): void {
    const { withheldTurn = false } = this.journal.read();
    if (!isKept) this.journal.record({ withheldTurn: turn });
    else if (withheldTurn !== false && (turn === '' || turn !== withheldTurn))
      this.journal.record({ withheldTurn: false });
    if (this.policy.settings.pauses.length > 0) this.journal.record({ turnBeganAt: Date.now() });
  }

  /** Such a reply would give its prompt away. That prompt's hook may not have run, so any pause during the turn counts. */
  private answersWithheld(turn: string): boolean {
    const { withheldTurn, turnBeganAt = Date.now() - LONGEST_TURN_MS } = this.journal.read();
    return withheldTurn === turn || this.policy.whyNotKeepSaid(turnBeganAt, Date.now()) !== undefined;
  }

  private withhold(frame: SealedFrame): void {
    writeToSpool(this.dataDir, withheld(frame));
    this.journal.record({ hasWithheld: true });
  }

  /** With no turn id, a reply belongs to the prompt that is waiting for one. */
  private joinUnnamedTurn(frame: SealedFrame, continued = false): SealedFrame {
    const state = this.journal.read();
    let turn = state.turn.reply && !continued ? {} : state.turn;
    if (continued && turn.prompt && !turn.reply && state.turnBefore.reply) {
      // That prompt was another hook's reason for making the model go on, sent as if the user had typed it.
      writeToSpool(this.dataDir, { kind: 'retraction', project: this.project, id: turn.prompt });
      turn = state.turnBefore;
    }
    const id = turn.reply ?? frame.id;
    this.journal.record({ turn: { prompt: turn.prompt, reply: id } });
    return { ...frame, id, parent: turn.prompt };
  }
}
