import { type MemoryRecord, sentences } from '@hive-mind/shim-core/internal';
import { findMentions, proseOf } from './find-mentions.js';
import type { Findings, Link, Mention, RelationType } from './findings.js';
import { savedFindings } from './saved-notes.js';

/** Raise it with any change to what is extracted, and every frame is read again. */
export const EXTRACTOR_VERSION = 3;

/** A longer list, of names or of edits, says little about any two of them. */
const MAX_RELATED = 4;

/** What is asked, denied or only supposed relates nothing. */
const UNSETTLED = /\?$|n['’]t\b|\b(?:not|never|no longer|would|could|might|if|unless|whether)\b/i;

interface Wording {
  type: RelationType;
  /** All that stands between the two names, without code marks. */
  between: RegExp;
  /** What stands just before the first. */
  before?: RegExp;
  reversed?: boolean;
  fits(first: Mention, second: Mention): boolean;
}

const isCode = ({ type }: Mention) => type === 'file' || type === 'symbol';

/** They tell how code is built. What a project chose, uses or gave up is a decision, which only the stored facts tell. */
const WORDINGS: Wording[] = [
  {
    type: 'defined_in',
    between: /^,? (?:\w+ )?(?:is |lives |is defined |is declared )?in $/,
    before: /(?:^|\b(?:added|new|is|through|by) )$/,
    fits: (a, b) => a.type === 'symbol' && b.type === 'file',
  },
  {
    type: 'defined_in',
    between: /^ (?:now )?(?:exports|defines|declares) $/,
    reversed: true,
    fits: (a, b) => a.type === 'file' && b.type === 'symbol',
  },
  {
    type: 'uses',
    between: /^ (?:now |also )?(?:uses|calls|wraps|imports|depends on) (?:the )?$/,
    fits: (a, b) => isCode(a) && isCode(b),
  },
];

const withoutMarks = (text: string) => text.replace(/\([^()]*\)(?=`)|[`*<>]/g, '');

function pairsOf(mentions: Mention[], type: RelationType): Link[] {
  const ids = [...new Set(mentions.map(({ entity }) => entity))];
  if (ids.length > MAX_RELATED) return [];
  return ids.flatMap((source, index) => ids.slice(index + 1).map((target) => ({ source, target, type })));
}

function statedLinks(prose: string, start: number, mentions: Mention[]): Link[] {
  return mentions.slice(1).flatMap((second, index) => {
    const first = mentions[index] as Mention;
    const lead = withoutMarks(prose.slice(start, first.start));
    const gap = withoutMarks(prose.slice(first.end, second.start));
    const wording = WORDINGS.find(
      ({ between, before, fits }) => between.test(gap) && (before?.test(lead) ?? true) && fits(first, second),
    );
    if (!wording || first.entity === second.entity) return [];
    const [source, target] = wording.reversed ? [second, first] : [first, second];
    return { source: source.entity, target: target.entity, type: wording.type };
  });
}

/** The entities that a frame names, and how it relates them. */
export function extract(record: MemoryRecord): Findings {
  const saved = savedFindings(record);
  if (saved) return saved;
  const prose = proseOf(record.content);
  const mentions = findMentions(record, prose);
  if (mentions.length < 2) return { mentions, links: [] };

  const said = sentences(prose).flatMap(({ start, end }) => {
    const named = mentions.filter((mention) => mention.start >= start && mention.end <= end);
    if (named.length < 2) return [];
    const stated = UNSETTLED.test(prose.slice(start, end)) ? [] : statedLinks(prose, start, named);
    return stated.length > 0 ? stated : pairsOf(named, 'mentioned_with');
  });
  const edited = mentions.filter(({ manner }) => manner === 'edited');
  return { mentions, links: [...said, ...pairsOf(edited, 'changed_with')] };
}
