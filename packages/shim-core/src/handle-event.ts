import { Capture } from './capture.js';
import type { EngineBridge } from './engine-protocol.js';
import type { HookEvent, SessionStartEvent } from './hook-event-types.js';
import type { HostTraits } from './host-traits.js';
import { briefAtStart, mirrorBriefing, recallForPrompt, type Session } from './injector.js';
import { MeshLink } from './mesh-link.js';
import type { MeshAnswer } from './mesh-protocol.js';
import { type AgentReader, loadPolicy } from './policy.js';
import { resolveProject } from './project.js';
import { SessionJournal } from './session-state.js';
import { isDisabledByEnv, resolveSettings } from './settings.js';

const NO_BRIDGE: EngineBridge = { request: async () => ({}) };

/** OpenClaw marks the agents that it starts. Their turn may be a stranger's, and if not, its own plugin has it. */
const isDrivenByOpenClaw = ({ source }: HookEvent) =>
  source !== 'openclaw' && process.env.OPENCLAW_CLI === '1';

/** What is to be injected. */
interface Outcome {
  memory?: string;
  mesh?: MeshAnswer;
}

/** What one event does to memory, and to the mesh. */
export async function handleEvent(
  dataDir: string,
  traits: HostTraits,
  engine: EngineBridge,
  event: HookEvent,
): Promise<Outcome> {
  // Whatever state the settings are in, a disabled hook must leave its note.
  const standsDown = isDisabledByEnv() || isDrivenByOpenClaw(event);
  const policy = standsDown ? undefined : loadPolicy(dataDir);
  const project = resolveProject(event.cwd, event.source);
  const journal = new SessionJournal(dataDir, event.source, event.sessionId);
  const reader: AgentReader = { kind: 'hook', host: event.source, project, folder: event.cwd };
  const others = event.otherFolders?.map((folder) => ({ project: resolveProject(folder), folder })) ?? [];
  const settings = policy?.settings ?? resolveSettings({});
  const session: Session = { ...event, dataDir, settings, project, traits, journal };
  const isOff = !policy || [reader, ...others].some((place) => policy.whyNotSave(place));
  const mayInject = !isOff && !policy.whyNotOpen(reader);
  const mesh =
    !isOff && !policy.whyNotJoinMesh(reader, reader) ? new MeshLink(engine, session, event) : undefined;
  const bridge = isOff ? NO_BRIDGE : (mesh ?? engine);
  const capture = new Capture(dataDir, project, journal, !isOff && !policy.whyNotCapture(reader));

  let memory: string | undefined;
  switch (event.type) {
    case 'session-start':
      memory = await startSession(session, bridge, event.reason, mayInject);
      break;
    case 'prompt': {
      const prompt = capture.prompt(event);
      if (mayInject && !event.captureOnly) memory = await recallForPrompt(session, bridge, prompt);
      break;
    }
    case 'before-edit':
      if (mayInject) await mesh?.about({ files: event.files }).request({ op: 'none' });
      break;
    case 'activity':
      capture.activity(event);
      break;
    case 'reply': {
      const activity = capture.reply(event);
      mesh?.about(activity);
      if (event.compactedAt && Date.parse(event.compactedAt) > journal.read().compactedAt) {
        journal.record({ compactedAt: Date.parse(event.compactedAt) });
      }
      await bridge.request({ op: 'drain' });
      break;
    }
    case 'history':
      capture.history(event);
      await bridge.request({ op: 'drain' });
      break;
    case 'compact':
      journal.record({ compactedAt: Date.now() });
      await bridge.request({ op: 'compact' });
      break;
  }
  return { memory, mesh: mesh?.answer };
}

async function startSession(
  session: Session,
  bridge: EngineBridge,
  reason: SessionStartEvent['reason'],
  mayInject: boolean,
): Promise<string | undefined> {
  const { journal, traits } = session;
  if (reason === 'compact') journal.record({ compactedAt: Date.now() });
  if (reason === 'resume' && traits.briefing !== 'start') journal.record({ briefed: false });

  // The first prompt can overtake session start, and has then brought the briefing.
  if (traits.briefing === 'both' && journal.read().briefed) {
    await bridge.request({ op: 'drain' });
    return undefined;
  }
  const briefsNow = mayInject && reason !== 'fork' && traits.briefing !== 'first-prompt';
  if (!briefsNow) await bridge.request({ op: 'drain' });
  const briefing = briefsNow ? await briefAtStart(session, bridge) : undefined;
  mirrorBriefing(session, briefing);
  return briefing;
}
