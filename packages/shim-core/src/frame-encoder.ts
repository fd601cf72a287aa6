import { isAbsolute, relative, sep } from 'node:path';
import { midTurnFrameId, momentFrameId, noteFrameId, turnFrameId } from './frame-id.js';
import type { HookEvent, Source, TurnActivity } from './hook-event-types.js';
import type { HookFrame, Importance, Labels, SealedFrame } from './hook-frame.js';
import { classifyImportance } from './importance-classifier.js';
import { isWithin } from './paths.js';
import type { PrivateWords } from './private-words.js';
import { type Project, resolveProject } from './project.js';
import { summarize } from './prompt-summarizer.js';
import {
  type Author,
  type Kind,
  messageProvenance,
  type Origin,
  type Provenance,
  type Role,
  type Route,
  roleOf,
  turnProvenance,
} from './provenance.js';
import { redact } from './redaction.js';
import { clip, oneLine } from './text.js';

const MAX_FILES = 50;
const MAX_COMMANDS = 30;
const MAX_ENTRY_CHARS = 300;

/** An event that carries no message gives a frame with empty content, which is never stored. */
export function encodeFrame(input: HookEvent): SealedFrame {
  return encodeInProject(input, resolveProject(input.cwd, input.source), 'hook');
}

/** `encodeFrame` for a caller that has already resolved the project. */
export function encodeInProject(
  event: HookEvent,
  project: Project,
  origin: Origin,
  hidden?: PrivateWords,
): SealedFrame {
  const turn = event.type === 'prompt' || event.type === 'reply' ? event : undefined;
  const reply = event.type === 'reply' ? event : undefined;
  const kind = reply ? 'reply' : event.type === 'prompt' && event.isPlan ? 'plan' : 'prompt';
  const role = roleOf(kind);
  const content = cleaned(turn?.text ?? '', hidden);
  const timestamp = event.timestamp ?? new Date().toISOString();
  const turnId = turn?.turnId;
  const branch = reply?.branch || project.branch;
  const id = turnId
    ? turnFrameId(event, turnId, reply ? 'assistant' : 'user')
    : momentFrameId({ source: event.source, scope: event.sessionId, role, content }, timestamp);
  const isMidTurn = event.type === 'prompt' && event.midTurn;
  const { author } = turnProvenance(kind, origin, event.scripted);
  return {
    source: event.source,
    scope: event.sessionId,
    role,
    kind,
    origin,
    author,
    content,
    id: isMidTurn ? midTurnFrameId(id, content) : id,
    turn: isMidTurn && turnId ? id : undefined,
    parent: reply && turnId ? turnFrameId(event, turnId, 'user') : undefined,
    summary: summarize(content),
    importance: importanceOf(content, role, author),
    metadata: {
      project: project.key,
      project_root: project.root,
      cwd: event.cwd,
      timestamp_iso: timestamp,
      target_version: event.hostVersion,
      scripted: event.scripted || undefined,
      match_by_text: !turnId || event.traits?.historyLacksTurnIds,
      labels: encodeLabels(event.labels),
      ...(reply && {
        branch: branch && (hidden?.mask(branch) ?? branch),
        ...encodeActivity(reply, project, hidden),
      }),
    },
  };
}

/** Only the user lays down a rule. */
export function importanceOf(content: string, role: Role, author: Author): Importance {
  const importance = classifyImportance(content, role);
  return importance === 'critical' && author !== 'user' ? 'important' : importance;
}

export interface Note extends Route {
  /** By default, a plain `note`. */
  kind?: Kind;
  text: string;
  source: Source;
  /** `{ key: PERSONAL }` for a note that belongs to every project. */
  project: Project;
  /** The folder that it was saved from, if that is narrower than the project. */
  cwd?: string;
  importance?: Importance;
  labels?: Labels;
}

export function encodeNote(note: Note): SealedFrame {
  const {
    kind = 'note',
    origin,
    author,
    text,
    source,
    project,
    cwd,
    importance = 'important',
    labels,
  } = note;
  const metadata = {
    project: project.key,
    project_root: project.root,
    cwd: project.root ? (cwd ?? project.root) : '',
    timestamp_iso: new Date().toISOString(),
    labels,
  };
  const frame = sealFrame(
    { content: text, importance, scope: '', source, metadata },
    { kind, origin, author },
  );
  return { ...frame, id: noteFrameId(project.key, frame.content) };
}

/** A frame that a shim built. Whatever else it claims, it is a message that a hook saw. */
export function sealShimFrame(frame: HookFrame): SealedFrame {
  const role = frame.role ?? (frame.parent ? 'assistant' : 'user');
  return sealFrame(frame, messageProvenance(role, 'hook', frame.metadata.scripted));
}

/** Gives a frame that was built elsewhere the redaction and identity that our own get. */
export function sealFrame(frame: HookFrame, { kind, turn, origin, author }: Provenance): SealedFrame {
  const { metadata } = frame;
  const project: Project =
    metadata.project && (metadata.project_root || !metadata.cwd)
      ? { key: metadata.project, root: metadata.project_root }
      : resolveProject(metadata.cwd, frame.source);
  const content = redact(frame.content);
  const role = roleOf(kind);
  return {
    id: frame.id ?? momentFrameId({ ...frame, role, content }, metadata.timestamp_iso),
    role,
    kind,
    turn,
    origin,
    author,
    content,
    summary: summarize(content),
    importance: frame.importance,
    scope: frame.scope,
    source: frame.source,
    parent: frame.parent,
    metadata: {
      project: project.key,
      project_root: project.root,
      cwd: metadata.cwd,
      timestamp_iso: metadata.timestamp_iso,
      target_version: metadata.target_version,
      branch: metadata.branch,
      scripted: metadata.scripted === true || undefined,
      match_by_text: metadata.match_by_text === true || undefined,
      labels: encodeLabels(metadata.labels),
      ...encodeActivity(metadata, project),
    },
  };
}

export function encodeActivity(
  { files = [], commands = [] }: TurnActivity,
  project: Project,
  hidden?: PrivateWords,
): TurnActivity {
  const inProject = files.map((file) => withinCheckout(file, project.checkout));
  return {
    files: encodeList(inProject, MAX_FILES, hidden),
    commands: encodeList(commands, MAX_COMMANDS, hidden),
  };
}

function encodeList(entries: string[], limit: number, hidden?: PrivateWords): string[] | undefined {
  const kept = [...new Set(entries)].slice(-limit).map((entry) => encodeEntry(entry, hidden));
  return kept.length > 0 ? kept : undefined;
}

function encodeLabels(labels: Labels = {}): Labels | undefined {
  const kept = Object.entries(labels).map(([name, value]) => [encodeEntry(name), encodeEntry(value)]);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

const encodeEntry = (entry: string, hidden?: PrivateWords) =>
  clip(oneLine(cleaned(entry, hidden)), MAX_ENTRY_CHARS);

/** In this order, since masking a word such as "password" would hide a secret from redaction. */
const cleaned = (text: string, hidden?: PrivateWords) => (hidden ? hidden.mask(redact(text)) : redact(text));

/** Relative, so that a file has one name in every worktree and on every machine. */
export function withinCheckout(file: string, checkout: string | undefined): string {
  if (!checkout || !isAbsolute(file) || !isWithin(checkout, file)) return file;
  return relative(checkout, file).replaceAll(sep, '/');
}
