import { join } from 'node:path';
import type { Audience, EngineBridge, Injection } from './engine-protocol.js';
import type { EventContext } from './hook-event-types.js';
import type { SealedFrame } from './hook-frame.js';
import type { HostTraits } from './host-traits.js';
import type { Project } from './project.js';
import { updateRulesFile } from './rules-files.js';
import type { SessionJournal, SessionState } from './session-state.js';
import type { Settings } from './settings.js';
import { writeToSpool } from './spool.js';

export interface Session extends EventContext {
  dataDir: string;
  settings: Settings;
  project: Project;
  traits: HostTraits;
  journal: SessionJournal;
}

function audienceOf(
  { source, sessionId, project, cwd }: Session,
  { seen, compactedAt }: SessionState,
): Audience {
  return { host: source, sessionId, project, folder: cwd, seen, ownTurnsSince: compactedAt };
}

function recordInjection(
  { dataDir, project, source, sessionId }: Session,
  { items }: Injection,
  promptId?: string,
): void {
  writeToSpool(dataDir, {
    kind: 'injection',
    project,
    host: source,
    sessionId,
    at: Date.now(),
    promptId,
    items,
  });
}

const idsOf = (injection: Injection | undefined) => injection?.items.map((item) => item.id) ?? [];

export async function briefAtStart(session: Session, bridge: EngineBridge): Promise<string | undefined> {
  const { journal, settings, traits } = session;
  const audience = audienceOf(session, journal.read());
  const { injection } = await bridge.request({ op: 'brief', audience, maxBytes: settings.briefing_bytes });
  if (!injection) return undefined;
  recordInjection(session, injection);
  // What the host may lose does not count as seen, so the first prompt brings it again.
  if (traits.briefing === 'start') journal.record({ seen: idsOf(injection) });
  return injection.text;
}

export async function recallForPrompt(
  session: Session,
  bridge: EngineBridge,
  prompt: SealedFrame,
): Promise<string | undefined> {
  const { journal, settings, traits } = session;
  const state = journal.read();
  const owesBriefing = traits.briefing !== 'start' && !state.briefed;
  const { injection } = await bridge.request({
    op: 'recall',
    audience: audienceOf(session, state),
    maxBytes: settings.prompt_bytes,
    briefingBytes: owesBriefing ? settings.briefing_bytes : 0,
    prompt: prompt.content,
  });
  if ((injection || owesBriefing) && !traits.dropsInjections)
    journal.record({ seen: idsOf(injection), briefed: true });
  if (injection) recordInjection(session, injection, prompt.id);
  return injection?.text;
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
