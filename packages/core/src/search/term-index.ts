import type { Kind, Labels, TurnActivity } from '@hive-mind/shim-core/internal';
import { searchableText } from '../facts/learned.js';
import { parseList } from '../store/frames.js';
import type { Store } from '../store/store.js';
import { ASKS, LEARNED } from './markers.js';
import { TOKENIZER_VERSION, termsAndBases, tokenize } from './tokenizer.js';

/** What the index holds for a frame. */
export function termsOfFrame(
  { content, kind }: { content: string; kind: Kind },
  { files = [], commands = [], labels }: TurnActivity & { labels?: Labels },
): string {
  const marks = kind !== 'passage' && content.includes('?') ? [ASKS] : [];
  const text = searchableText({ content, kind, labels });
  if (kind === 'fact' && text) marks.push(LEARNED);
  return termsAndBases(text)
    .concat(tokenize([...files, ...commands].join('\n')), marks)
    .join(' ');
}

export function indexFrame(store: Store, no: number, terms: string): void {
  store.run('INSERT INTO frame_terms (rowid, terms) VALUES (CAST(? AS INTEGER), ?)', no, terms);
}

export function unindexFrame(store: Store, no: number): void {
  store.run('DELETE FROM frame_terms WHERE rowid = CAST(? AS INTEGER)', no);
}

/** Each commit adds a segment that every search must visit, and FTS5 lets small ones pile up. This merges a few pages. */
export function tidyIndex(store: Store): void {
  store.exec("INSERT INTO frame_terms (frame_terms, rank) VALUES ('merge', 16)");
}

/** Fewer, wider merges, for many frames in a row. The settings stay, and `tidyIndex` is not affected by them. */
export function prepareForBulk(store: Store): void {
  store.exec(
    "INSERT INTO frame_terms (frame_terms, rank) VALUES ('automerge', 16), ('crisismerge', 64), ('hashsize', 8000000)",
  );
}

const PAGES_PER_MERGE_STEP = 500;

/** Merges until nothing is left to merge, a short transaction at each step. `wholly` leaves a single segment. */
export function* mergeSteps(store: Store, { wholly }: { wholly: boolean }): Generator<void> {
  const changes = () => store.value<number>('SELECT total_changes()') ?? 0;
  // A negative count puts every segment on one level, so that the steps which follow merge them all.
  for (let pages = wholly ? -PAGES_PER_MERGE_STEP : PAGES_PER_MERGE_STEP; ; pages = PAGES_PER_MERGE_STEP) {
    const before = changes();
    store.transaction(() =>
      store.run("INSERT INTO frame_terms (frame_terms, rank) VALUES ('merge', ?)", pages),
    );
    // The command itself counts as one change.
    if (changes() - before < 2) return;
    yield;
  }
}

/** The first tokeniser left no record. */
export function isIndexCurrent(store: Store): boolean {
  return (store.value("SELECT value FROM meta WHERE key = 'tokenizer'") ?? 1) === TOKENIZER_VERSION;
}

/** Nothing of the old index stays in the file. Any version of hive-mind then takes it for outdated, and rebuilds it. */
export function emptyIndex(store: Store): void {
  const definition = store.value<string>("SELECT sql FROM sqlite_schema WHERE name = 'frame_terms'");
  store.exec(`DROP TABLE frame_terms; ${definition};
    INSERT INTO frame_terms (frame_terms, rank) VALUES ('secure-delete', 1), ('usermerge', 2);
    INSERT OR REPLACE INTO meta (key, value) VALUES ('tokenizer', 0)`);
}

/** Writes the index afresh from the frames. */
export function rebuildIndex(store: Store): number {
  return store.transaction(() => {
    emptyIndex(store);
    prepareForBulk(store);
    let indexed = 0;
    type Row = {
      no: number;
      kind: Kind;
      content: string;
      files: string | null;
      commands: string | null;
      labels: string | null;
    };
    for (const row of store.iterate<Row>(
      'SELECT no, kind, content, files, commands, labels FROM frames ORDER BY no',
    )) {
      const terms = termsOfFrame(row, {
        files: parseList(row.files),
        commands: parseList(row.commands),
        labels: row.labels ? JSON.parse(row.labels) : undefined,
      });
      indexFrame(store, row.no, terms);
      indexed++;
    }
    store.run("INSERT OR REPLACE INTO meta (key, value) VALUES ('tokenizer', ?)", TOKENIZER_VERSION);
    for (const _ of mergeSteps(store, { wholly: true }));
    return indexed;
  });
}

/** Shorter than this, the start of a word gives nothing away. */
const TELLING_PREFIX_CHARS = 4;

/** FTS5 finds its pages by the start of their first word, and keeps that signpost when the word is erased. */
export function hasOrphanedSignpost(store: Store): boolean {
  const signposts = store.all<{ prefix: string }>(
    'SELECT DISTINCT CAST(substr(term, 2) AS TEXT) AS prefix FROM frame_terms_idx WHERE length(term) > ?',
    TELLING_PREFIX_CHARS,
  );
  store.exec(
    'CREATE VIRTUAL TABLE IF NOT EXISTS temp.vocabulary USING fts5vocab (main, frame_terms, instance)',
  );
  return signposts.some(({ prefix }) => {
    // A signpost may end in the middle of a character.
    const start = prefix.replace(/\ufffd+$/, '');
    return !store
      .value<string>('SELECT term FROM vocabulary WHERE term >= ? LIMIT 1', start)
      ?.startsWith(start);
  });
}
