import { join } from 'node:path';
import type { Audience, EngineReply, Injection, MemoryRequest, SessionEvent } from './engine-protocol.js';
import type { EventContext } from './hook-event-types.js';
import type { SealedFrame } from './hook-frame.js';
import { briefsAtStartAlone, type HostTraits, hasLostStart } from './host-traits.js';
import type { Project } from './project.js';
import { updateRulesFile } from './rules-files.js';
import type { SessionJournal, SessionState } from './session-state.js';
import type { Settings } from './settings.js';
import { writeToSpool } from './spool.js';

type Happening = Omit<SessionEvent, 'host' | 'traits' | 'sessionId' | 'cwd' | 'project' | 'scripted'>;

export interface Session extends EventContext {
  dataDir: string;
  settings: Settings;
  project: Project;
  traits: HostTraits;
  journal: SessionJournal;
  ask(request?: MemoryRequest, happening?: Happening, promptId?: string): Promise<EngineReply>;
}

export function audienceOf(
  { source, sessionId, project, cwd, traits: { instructionFiles } }: Session,
  { seen, compactedAt }: SessionState,
): Audience {
  return {
    host: source,
    sessionId,
    project,
    folder: cwd,
    seen,
    ownTurnsSince: compactedAt,
    instructionFiles,
  };
}

export function recordInjection(
  { dataDir, project, source, sessionId }: Session,
  { injection, news }: EngineReply,
  promptId?: string,
): void {
  if (!injection && !news?.id) return;
  writeToSpool(dataDir, {
    kind: 'injection',
    project,
    host: source,
    sessionId,
    at: Date.now(),
    promptId,
    items: injection?.items ?? [],
    news: news?.id,
  });
}

const idsOf = (injection: Injection | undefined) => injection?.items.map((item) => item.id) ?? [];

export async function briefAtStart(session: Session, start: Happening): Promise<EngineReply> {
  const { journal, settings, traits, ask } = session;
  const state = journal.read();
  const audience = audienceOf(session, hasLostStart(traits, start.reason) ? { ...state, seen: [] } : state);
  const reply = await ask({ op: 'brief', audience, maxBytes: settings.briefing_bytes }, start);
  if (!reply.injection) return reply;
  // What the host may lose does not count as seen, so the first prompt brings it again.
  if (briefsAtStartAlone(traits)) journal.record({ seen: idsOf(reply.injection) });
  return reply;
}

export async function recallForPrompt(session: Session, prompt: SealedFrame): Promise<EngineReply> {
  const { journal, settings, traits, ask } = session;
  const state = journal.read();
  const owesBriefing = !briefsAtStartAlone(traits) && !state.briefed;
  const briefingBytes = owesBriefing ? settings.briefing_bytes : 0;
  const audience = audienceOf(session, state);
  const reply = await ask(
    { op: 'recall', audience, maxBytes: settings.prompt_bytes, briefingBytes, prompt: prompt.content },
    { moment: 'prompt', listens: true, isOpening: briefingBytes > 0, isTyped: prompt.content !== '' },
    prompt.id,
  );
  const { injection } = reply;
  if ((injection || owesBriefing) && !traits.dropsInjections)
    journal.record({ seen: idsOf(injection), briefed: true });
  return reply;
}

/** Keeps the project's rules file, if the host has one, in step with the settings and the latest briefing. */
export function mirrorBriefing(
  { dataDir, settings, project, traits }: Session,
  briefing: string | undefined,
): void {
  if (!traits.rulesFile || !project.checkout) return;
  const text = settings.rules_file && briefing ? `${traits.rulesFile.header}${briefing}\n` : undefined;
  updateRulesFile(dataDir, join(project.checkout, traits.rulesFile.path), text);
}
