import {
  encodeInProject,
  isWhollyPrivate,
  type Place,
  Policy,
  PrivateWords,
  type Project,
  sealFrame,
  shortHash,
  whatIsLeftOut,
} from '@hive-mind/shim-core/internal';
import type { RequestJob } from './batches.js';
import { EXCLUDED, type Find, PRIVATE, skipped } from './find.js';
import { historyFind } from './history-find.js';
import { maskItem } from './mask-item.js';
import { destinationOf, projectResolver } from './places.js';
import type { Belonging, Conversation, Message, Notes } from './reader.js';

/** A session is shown in order of time, so no message may be earlier than the one before it. */
function timesOf(messages: Message[], fallback: number): string[] {
  const times = messages.map(({ time }) => time);
  let latest = times.find(Boolean) ?? fallback;
  return times.map((time = latest) => {
    latest = Math.max(latest, time);
    return new Date(latest).toISOString();
  });
}

/** Gives what readers yield the redaction, identity and place that live capture gives. */
export class ItemEncoder {
  readonly policy: Policy;
  private readonly projectOf = projectResolver();
  private conversations: number;

  constructor(
    private readonly job: RequestJob,
    transcriptsBefore: number,
  ) {
    this.policy = new Policy(job.settings);
    this.conversations = transcriptsBefore;
  }

  encode(source: string, read: Conversation | Notes, modifiedAt: number): Generator<Find> {
    const item = maskItem(read, new PrivateWords(this.job.request.privateHashes));
    return item.kind === 'notes'
      ? this.notes(source, item, modifiedAt)
      : this.conversation(source, item, modifiedAt);
  }

  private *conversation(source: string, item: Conversation, modifiedAt: number): Generator<Find> {
    const place = this.placeOf(source, item, item.messages.at(-1)?.time ?? modifiedAt);
    if (!place) return yield skipped(source, EXCLUDED, item.messages.length);
    const transcript = this.conversations++;
    // A title is made from the first prompt, and would give a private one away.
    const isTitled = item.title && !whatIsLeftOut(item.messages[0]?.text ?? '');
    const labels = isTitled ? { title: item.title ?? '' } : undefined;
    const hidden = new PrivateWords(this.job.request.privateHashes);
    const times = timesOf(item.messages, modifiedAt);
    let prompt: { id?: string; isPrivate: boolean } | undefined;

    for (const [index, { role, text, id, files, commands }] of item.messages.entries()) {
      hidden.learn(text);
      if (role === 'user') prompt = { isPrivate: isWhollyPrivate(text) };
      // The answer to a private prompt would give it away.
      if (prompt?.isPrivate) {
        yield skipped(source, PRIVATE);
        continue;
      }
      const said = {
        source,
        sessionId: item.id,
        cwd: place.folder,
        text,
        timestamp: times[index],
        turnId: id,
        labels,
      };
      const frame = encodeInProject(
        role === 'user' ? { type: 'prompt', ...said } : { type: 'reply', ...said, files, commands },
        place.project,
        'harvest',
        hidden,
      );
      if (id && item.idsStandAlone) frame.id = shortHash('message', source, id, role);
      // A prompt that is known by its text gets its id from the store, which then links the reply.
      if (role === 'assistant') frame.parent = prompt?.id;
      else if (prompt && id && frame.content) prompt.id = frame.id;
      yield historyFind(frame, text, transcript);
    }
  }

  private *notes(source: string, item: Notes, modifiedAt: number): Generator<Find> {
    const { request } = this.job;
    const place = this.placeOf(
      source,
      item,
      item.notes.at(-1)?.time ?? modifiedAt,
      item.isDocument ? request.here : undefined,
    );
    if (!place) return yield skipped(source, EXCLUDED, item.notes.length);
    const { project, folder: cwd } = place;
    const shared = item.title ? { title: item.title } : undefined;
    const frames = item.notes.flatMap((note) => {
      const frame = sealFrame(
        {
          content: note.text,
          importance: request.importance ?? note.importance ?? 'normal',
          scope: item.id,
          source,
          metadata: {
            project: project.key,
            project_root: project.root,
            cwd: project.root ? cwd : '',
            timestamp_iso: new Date(note.time ?? modifiedAt).toISOString(),
            labels: { ...request.labels, ...shared, ...note.labels },
          },
        },
        { kind: item.isDocument ? 'passage' : (note.kind ?? 'note'), origin: 'harvest', author: 'unknown' },
      );
      const id = shortHash('imported', source, item.id, frame.content);
      // After sealing, which would take the folder for the project where that has no root.
      const metadata = { ...frame.metadata, cwd: item.folder ?? frame.metadata.cwd };
      return frame.content ? [{ ...frame, id, metadata }] : [];
    });
    if (frames.length < item.notes.length) yield skipped(source, PRIVATE, item.notes.length - frames.length);
    if (item.isDocument) yield { kind: 'document', frames };
    else for (const frame of frames) yield { kind: 'restored', frame, pinned: false };
  }

  private placeOf(
    source: string,
    { cwd = '', project }: Belonging,
    time: number,
    otherwise?: Project,
  ): Place | undefined {
    const { into, here, givenIn, targets } = this.job.request;
    // An agent could have written any folder into its own text.
    if (
      givenIn &&
      into?.key === here.key &&
      typeof targets[0] !== 'string' &&
      !this.policy.whyNotStore({ project: here, folder: cwd || givenIn })
    )
      return { project: { key: here.key, root: here.root }, folder: here.root ? givenIn : '' };
    if (project || cwd)
      return destinationOf(
        this.policy,
        {
          project: project ?? this.projectOf({ cwd, source, timestamp: new Date(time).toISOString() }),
          folder: cwd || (project?.root ?? ''),
        },
        into,
      );
    const { key, root } = into ?? otherwise ?? this.projectOf({ cwd, source });
    return { project: { key, root }, folder: root ?? '' };
  }
}
