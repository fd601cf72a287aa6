import { encodeActivity, encodeInProject } from './frame-encoder.js';
import { textFingerprint } from './frame-id.js';
import type {
  ActivityEvent,
  HistoryEvent,
  PromptEvent,
  ReplyEvent,
  TurnActivity,
} from './hook-event-types.js';
import type { SealedFrame } from './hook-frame.js';
import type { Project } from './project.js';
import { isWhollyPrivate } from './redaction.js';
import type { SessionJournal } from './session-state.js';
import { withheld, writeToSpool } from './spool.js';

/** The way from an event into the spool. With `keep` off, only notes without text get there. */
export class Capture {
  constructor(
    private readonly dataDir: string,
    private readonly project: Project,
    private readonly journal: SessionJournal,
    private readonly keep: boolean,
  ) {}

  prompt(event: PromptEvent): SealedFrame {
    const frame = encodeInProject(event, this.project, 'hook');
    if (isWhollyPrivate(event.text)) this.withhold(frame);
    else this.spool(frame);
    // Whatever an interrupted turn left behind is not this turn's doing.
    this.journal.takeActivity();
    if (frame.metadata.match_by_text) {
      this.journal.record({ turn: { prompt: frame.id }, turnBefore: this.journal.read().turn });
    }
    return frame;
  }

  activity(event: ActivityEvent): void {
    if (this.keep) this.journal.addActivity(encodeActivity(event, this.project));
  }

  /** Gives what the turn did, if that may be kept. */
  reply(event: ReplyEvent): TurnActivity {
    const done = [...this.journal.takeActivity(), event];
    const files = done.flatMap((activity) => activity.files ?? []);
    const commands = done.flatMap((activity) => activity.commands ?? []);
    const frame = encodeInProject({ ...event, files, commands }, this.project, 'hook');
    this.spool(event.turnId ? frame : this.joinUnnamedTurn(frame, event.continued));
    return this.keep ? frame.metadata : {};
  }

  history({ messages }: HistoryEvent): void {
    const { turn, hasWithheld } = this.journal.read();
    this.journal.takeActivity();
    // The transcript holds what was said under pause, which must not reach even the spool. Harvest can sort that out.
    if (this.keep && hasWithheld) return;
    // A session that fired no prompt event had nobody at the keyboard.
    const frames = messages
      .map((message) => encodeInProject({ ...message, scripted: !turn.prompt }, this.project, 'hook'))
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

  private spool(frame: SealedFrame): void {
    if (!frame.content) return;
    if (this.keep) writeToSpool(this.dataDir, { kind: 'frame', frame });
    else this.withhold(frame);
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
