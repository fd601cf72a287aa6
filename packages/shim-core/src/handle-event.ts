import { checkAction, hintAtFailure } from './at-action.js';
import { Capture } from './capture.js';
import type { EngineBridge, EngineReply, Survey } from './engine-protocol.js';
import type { HookEvent, SessionStartEvent } from './hook-event-types.js';
import { briefsAtStartAlone } from './host-traits.js';
import { briefAtStart, mirrorBriefing, recallForPrompt, recordInjection, type Session } from './injector.js';
import { type AgentReader, loadPolicy, Policy } from './policy.js';
import { resolveProject } from './project.js';
import { SessionJournal } from './session-state.js';
import { isDisabledByEnv, resolveSettings } from './settings.js';

/** A gateway sets this for the agents that it starts. Their turn may be a stranger's, and if not, its own shim has it. */
export const GATEWAY_VARIABLE = 'OPENCLAW_CLI';

const surveyOf = ({ source: host, project, cwd: folder }: Session): Survey => ({ host, project, folder });

/** What one event does. The reply holds what is to be injected. */
export async function handleEvent(
  dataDir: string,
  bridge: EngineBridge,
  event: HookEvent,
): Promise<EngineReply & { stop?: string }> {
  const { source: host, traits = {}, sessionId, cwd } = event;
  // Whatever state the settings are in, a disabled hook must leave its note.
  const standsDown = isDisabledByEnv() || (process.env[GATEWAY_VARIABLE] === '1' && !traits.isGateway);
  const policy = standsDown ? new Policy(resolveSettings({})) : loadPolicy(dataDir);
  const project = resolveProject(cwd, host);
  const journal = new SessionJournal(dataDir, host, sessionId);
  const reader: AgentReader = { kind: 'hook', host, project, folder: cwd };
  const others = event.otherFolders?.map((folder) => ({ project: resolveProject(folder), folder })) ?? [];
  const isOff = standsDown || [reader, ...others].some((place) => policy.whyNotSave(place));
  const mayInject = !isOff && !policy.whyNotOpen(reader);
  const capture = new Capture(dataDir, project, journal, policy, !isOff && !policy.whyNotCapture(reader));

  const ask: Session['ask'] = async (request, happening, promptId) => {
    if (isOff) return {};
    const reply = await bridge.call({
      request,
      event: happening && { host, traits, sessionId, cwd, project, scripted: event.scripted, ...happening },
    });
    if (reply.news?.delivered) journal.record(reply.news.delivered);
    recordInjection(session, reply, promptId);
    return reply;
  };
  const { settings } = policy;
  const session: Session = { ...event, dataDir, settings, project, traits, journal, ask };

  switch (event.type) {
    case 'session-start':
      if (event.reason === 'resume' || event.reason === 'compact') capture.details(event);
      else journal.record({ beganAt: journal.read().beganAt ?? Date.now(), isFork: event.reason === 'fork' });
      return startSession(session, event.reason, mayInject);
    case 'prompt': {
      const prompt = capture.prompt(event);
      return mayInject && !event.captureOnly ? recallForPrompt(session, prompt) : {};
    }
    case 'before-action': {
      const stop = mayInject ? await checkAction(session, event) : undefined;
      const isGuarded = mayInject && !stop && event.guardsEdits && event.files?.length;
      return isGuarded ? ask(undefined, { moment: 'before-edit', files: event.files }) : { stop };
    }
    case 'failure':
      return mayInject && settings.failure_hints ? hintAtFailure(session, event) : {};
    case 'before-edit':
      return mayInject ? ask(undefined, { moment: 'before-edit', files: event.files }) : {};
    case 'activity':
      capture.activity(event);
      return {};
    case 'reply': {
      const { files, commands } = capture.reply(event);
      const compactedAt = Date.parse(event.compactedAt ?? '');
      if (compactedAt && compactedAt > journal.read().compactedAt) journal.record({ compactedAt });
      return ask({ op: 'drain', survey: surveyOf(session) }, { moment: 'reply', files, commands });
    }
    case 'break':
      capture.details(event);
      return ask({ op: 'drain', ended: event.isLast ? { host, sessionId } : undefined });
    case 'history':
      capture.history(event);
      return event.isLast
        ? ask({ op: 'drain', ended: { host, sessionId } }, { moment: 'end' })
        : ask({ op: 'drain' }, { moment: 'reply' });
    case 'compact':
      journal.record({ compactedAt: Date.now() });
      return ask({ op: 'compact' });
    default:
      return {};
  }
}

async function startSession(
  session: Session,
  reason: SessionStartEvent['reason'],
  mayInject: boolean,
): Promise<EngineReply> {
  const { journal, traits, ask } = session;
  if (reason === 'compact') journal.record({ compactedAt: Date.now() });
  if (reason === 'resume' && !briefsAtStartAlone(traits)) journal.record({ briefed: false });

  const start = { moment: 'start', reason, isOpening: true } as const;
  // The first prompt can overtake session start, and has then brought the briefing.
  if (traits.briefing === 'both' && journal.read().briefed) return ask({ op: 'drain' }, start);

  // A fork still holds its parent's briefing, but is a new peer.
  const listens =
    mayInject && (reason === 'fork' ? briefsAtStartAlone(traits) : traits.briefing !== 'first-prompt');
  const reply =
    listens && reason !== 'fork'
      ? await briefAtStart(session, { ...start, listens })
      : await ask({ op: 'drain', survey: surveyOf(session) }, { ...start, listens });
  mirrorBriefing(session, reply.injection?.text);
  return reply;
}
