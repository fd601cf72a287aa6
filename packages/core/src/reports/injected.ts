import { type InjectedItem, quotePassage } from '@hive-mind/shim-core/internal';
import { memoryLine } from '../context/compose.js';
import { storedId } from '../ingest/occurrences.js';
import type { Memory, View } from '../memory.js';
import { selectRecords } from '../store/frames.js';
import { LIST, type Store } from '../store/store.js';
import { isoTime } from './listings.js';

export interface InjectedMemory extends InjectedItem {
  /** The passage and the whole line, as they were sent. Both are absent once the frame is forgotten or changed. */
  text?: string;
  line?: string;
  /** The frame was revised after it was sent, so what was sent is not known. */
  has_changed?: boolean;
}

export interface InjectionStep {
  kind: 'briefing' | 'prompt' | 'stop' | 'hint' | 'news';
  at: string;
  /** The prompt's summary, if it was stored. */
  prompt?: string;
  memories: InjectedMemory[];
  /** It was told news of the mesh. */
  has_news?: boolean;
}

export interface InjectedReport {
  session_id: string;
  host: string;
  steps: InjectionStep[];
}

/** What a session was told, prompt by prompt. Without `sessionId`, the latest session on the views. */
export function injectedReport(memory: Memory, views: View[], sessionId = ''): InjectedReport | undefined {
  const [session] = views
    .flatMap(({ store, projects }) => {
      const row = store.get<{ id: string; host: string; last_at: number }>(
        `SELECT id, host, last_at FROM sessions WHERE project IN ${LIST} AND id <> '' AND ? IN ('', id)
         ORDER BY last_at DESC LIMIT 1`,
        JSON.stringify(projects),
        sessionId,
      );
      return row ? [{ store, ...row }] : [];
    })
    .sort((a, b) => b.last_at - a.last_at);
  if (!session) return undefined;

  const { store, id, host } = session;
  const steps = new Map<unknown, InjectionStep>();
  for (const prompt of selectRecords(
    store,
    "WHERE s.id = ? AND s.host = ? AND f.kind = 'prompt'",
    id,
    host,
  )) {
    steps.set(prompt.id, { kind: 'prompt', at: prompt.created_at, prompt: prompt.summary, memories: [] });
  }
  for (const injection of injectionsOf(store, host, id)) {
    const { promptId, at, items, news } = injection;
    const key = promptId ?? injection;
    const step = steps.get(key) ?? {
      kind: occasionOf(injection),
      at: isoTime(at),
      memories: [],
    };
    step.memories.push(...items.map((item) => reread(memory, item, at)));
    if (news) step.has_news = true;
    steps.set(key, step);
  }
  return { session_id: id, host, steps: [...steps.values()].sort((a, b) => a.at.localeCompare(b.at)) };
}

export interface RecordedInjection {
  at: number;
  /** The id under which its prompt is stored. A briefing has none. */
  promptId?: string;
  items: InjectedItem[];
  /** The id under which the mesh keeps its own part. */
  news?: string;
}

export const occasionOf = ({ promptId, items: [first] }: RecordedInjection): InjectionStep['kind'] =>
  promptId ? 'prompt' : first ? (first.atAction ?? 'briefing') : 'news';

export function injectionsOf(store: Store, host: string, sessionId: string): RecordedInjection[] {
  return store
    .all<{ at: number; prompt_id: string | null; items: string; news: string | null }>(
      'SELECT i.at, i.prompt_id, i.items, i.news FROM injections i JOIN sessions s ON s.no = i.session WHERE s.id = ? AND s.host = ?',
      sessionId,
      host,
    )
    .map(({ at, prompt_id, items, news }) => ({
      at,
      promptId: prompt_id ? storedId(store, prompt_id) : undefined,
      items: JSON.parse(items),
      news: news ?? undefined,
    }));
}

/** An item holds places in a frame, which give its words only while that frame is as it was. */
export function reread(memory: Memory, item: InjectedItem, sentAt: number): InjectedMemory {
  const { store, record } = memory.find(item.id) ?? {};
  if (!store || !record) return item;
  if (store.value('SELECT revised_at > ? FROM frames WHERE id = ?', sentAt, item.id))
    return { ...item, has_changed: true };
  return { ...item, text: quotePassage(record.content, item), line: memoryLine(record, item) };
}
