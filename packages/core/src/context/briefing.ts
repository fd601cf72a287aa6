import { type Audience, type Injection, keyPassage, type MemoryRecord } from '@hive-mind/shim-core/internal';
import type { Memory, View } from '../memory.js';
import { byTime } from '../store/frames.js';
import { isOwnTurn, viewsFor } from './audience.js';
import { compose, type Quote } from './compose.js';
import { awarenessNotes, identityNotes } from './named-notes.js';
import { sessionEndings } from './session-endings.js';
import { type InForce, inForce, pinnedRecords, RULES_FIRST } from './standing.js';

export const BRIEFING_SIZE = 20;
const AWARENESS_ITEMS = 5;
const MAX_PASSAGE_CHARS = 420;
const OPENING_CHARS = 140;

const HEADINGS = {
  pins: 'Pinned',
  identity: 'About the user',
  awareness: 'Under way',
  rules: 'Standing rules and preferences',
  decisions: 'Decisions and notes in force',
  stopped: 'Where work stopped',
  elsewhere: 'Recent work on other branches',
} as const;
const HEADING_ORDER: (string | undefined)[] = Object.values(HEADINGS);

const asTheyAre = (records: MemoryRecord[]): InForce[] => records.map((record) => ({ record }));

/** What a briefing holds, most important first. Without a `limit`, identity and awareness take no other memory's place. */
export function briefingQuotes(views: View[], audience: Audience, limit?: number): Quote[] {
  const identity = identityNotes(views);
  const awareness = awarenessNotes(views).slice(0, AWARENESS_ITEMS);
  const size = limit ?? BRIEFING_SIZE + identity.length + awareness.length;
  const chosen = new Map<string, Quote>();
  const said = new Set<string>();
  const add = (heading: string, entries: InForce[]) => {
    for (const { record, replaces } of entries) {
      const isOwn = isOwnTurn(audience, record.host, record.session_id, Date.parse(record.created_at));
      const adds = record.pinned || !(isOwn || said.has(record.content));
      const earlier = chosen.get(record.id);
      if (earlier) earlier.replaces ??= replaces;
      if (!adds || earlier || chosen.size >= size) continue;
      said.add(record.content);
      const isEnding = heading === HEADINGS.stopped || heading === HEADINGS.elsewhere;
      const start =
        isEnding || heading === HEADINGS.identity || heading === HEADINGS.awareness
          ? 0
          : keyPassage(record.content, OPENING_CHARS).start;
      chosen.set(record.id, { record, heading, replaces, locate: () => start });
    }
  };
  const addEnding = (records: MemoryRecord[] = []) => {
    const [here, there] = [audience.project.branch, records.find(({ branch }) => branch)?.branch];
    add(here && there && here !== there ? HEADINGS.elsewhere : HEADINGS.stopped, asTheyAre(records));
  };

  add(HEADINGS.pins, asTheyAre(pinnedRecords(views)));
  add(HEADINGS.identity, asTheyAre(identity));
  add(HEADINGS.awareness, asTheyAre(awareness));
  // Scripted sessions get the room that interactive ones leave.
  for (const scripted of [0, 1]) {
    if (chosen.size >= size) break;
    const { rules, decisions, replaced } = inForce(views, {
      host: audience.host,
      scripted,
      limit: BRIEFING_SIZE,
    });
    const [latest, ...earlier] = sessionEndings(views, audience, scripted).map((records) =>
      records.filter(({ id }) => !replaced.has(id)),
    );
    add(HEADINGS.rules, rules.slice(0, RULES_FIRST));
    addEnding(latest);
    add(HEADINGS.decisions, decisions);
    add(HEADINGS.rules, rules);
    for (const ending of earlier) addEnding(ending);
  }
  return [...chosen.values()];
}

/** By heading, then by time, with a prompt before its reply. */
function readingOrder(a: Quote, b: Quote): number {
  return (
    HEADING_ORDER.indexOf(a.heading) - HEADING_ORDER.indexOf(b.heading) ||
    byTime(a.record, b.record) ||
    Number(a.record.role === 'assistant') - Number(b.record.role === 'assistant')
  );
}

export function brief(memory: Memory, audience: Audience, maxBytes: number): Injection | undefined {
  // Chosen first and filtered after: a resumed session needs what is new, not the next twenty.
  const quotes = briefingQuotes(viewsFor(memory, audience), audience);
  const groups = quotes.filter(({ record }) => !audience.seen.includes(record.id)).map((quote) => [quote]);
  return compose({
    groups,
    order: readingOrder,
    maxPassageChars: MAX_PASSAGE_CHARS,
    maxBytes,
    dataDir: memory.dataDir,
  });
}
