import type { Policy, TurnEvent } from '@hive-mind/shim-core/internal';
import { projectResolver } from './places.js';
import { readOptions, type Transcript } from './transcripts.js';

export interface FoundProject {
  project: string;
  hosts: string[];
  sessions: number;
}

/** The projects that a harvest would import into. Nothing is stored. */
export function surveyHistory(policy: Policy, transcripts: Transcript[]): FoundProject[] {
  const projectOf = projectResolver();
  const found = new Map<string, { hosts: Set<string>; sessions: Set<string> }>();
  for (const event of transcripts.flatMap(openings)) {
    const project = projectOf(event);
    if ((!event.cwd && policy.whyNotImportUnplaced()) || policy.whyNotStore({ project, folder: event.cwd }))
      continue;
    const { hosts = new Set<string>(), sessions = new Set<string>() } = found.get(project.key) ?? {};
    found.set(project.key, { hosts: hosts.add(event.source), sessions: sessions.add(event.sessionId) });
  }
  return [...found]
    .map(([project, { hosts, sessions }]) => ({ project, hosts: [...hosts], sessions: sessions.size }))
    .sort((a, b) => b.sessions - a.sessions);
}

/** The first message of each session. Only a database holds more than one. */
function openings(transcript: Transcript): TurnEvent[] {
  const first = new Map<string, TurnEvent>();
  try {
    for (const event of transcript.source.read(transcript.path, readOptions(transcript))) {
      if (event.type === 'details') continue;
      if (!first.has(event.sessionId)) first.set(event.sessionId, { ...event, text: '' });
      if (!transcript.isDatabase) break;
    }
  } catch {
    // The harvest itself reports what it cannot read.
  }
  return [...first.values()];
}
