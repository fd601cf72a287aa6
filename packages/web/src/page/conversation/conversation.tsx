import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Link } from 'wouter-preact';
import type { Transcript, TranscriptEntry } from '../../server/reads/transcript.js';
import { type Params, useAddress } from '../address.js';
import { clockTime, count, fullTime, projectName } from '../format.js';
import { Host, Time } from '../parts/labels.js';
import { Message } from './message.js';
import { Told } from './told.js';

/** How many entries are shown at a time. */
export const WINDOW = 40;
/** So near the end, the reader is following, and is kept there. */
const FOLLOWING_PX = 80;

interface Props {
  transcript: Transcript;
  /** The parameters that open this conversation. */
  opener: Params;
  /** The id of the message to bring into view. */
  sought?: string;
  withInjections?: boolean;
  startsAtEnd?: boolean;
  /** For the heading. */
  children?: ComponentChildren;
}

/** Each run of entries that share a turn. */
function turnsOf(entries: TranscriptEntry[]): [TranscriptEntry, ...TranscriptEntry[]][] {
  const turns: [TranscriptEntry, ...TranscriptEntry[]][] = [];
  for (const entry of entries) {
    const turn = turns.at(-1);
    if (turn && entry.frame?.turn && entry.frame.turn === turn[0].frame?.turn) turn.push(entry);
    else turns.push([entry]);
  }
  return turns;
}

const EVENTS: Partial<Record<TranscriptEntry['kind'], string>> = {
  briefing: 'A briefing',
  stop: 'A rule stopped an action',
  hint: 'A command failed as one had before',
  news: 'News of the mesh',
};

function Entry({ entry, sought }: { entry: TranscriptEntry; sought?: string }) {
  const { kind, at, frame, corrections } = entry;
  if (frame) return <Message frame={frame} corrections={corrections} isSought={frame.id === sought} />;
  return (
    <p class="event minor">
      {EVENTS[kind] ?? 'A prompt that is not stored'} at <Time at={at} format={clockTime} />
    </p>
  );
}

function useScrolling({ transcript: { offset, total }, sought, startsAtEnd }: Props) {
  const { params } = useAddress();
  const isPaged = params.from !== undefined;
  const pane = useRef<HTMLDivElement>(null);
  const before = pane.current;
  const wasAtEnd = before && before.scrollHeight - before.scrollTop - before.clientHeight < FOLLOWING_PX;
  useLayoutEffect(() => {
    if (!pane.current) return;
    const { clientHeight, scrollHeight } = pane.current;
    const target = pane.current.querySelector<HTMLElement>('.message[aria-current=true]');
    const start = target ? target.offsetTop - clientHeight / 4 : startsAtEnd ? scrollHeight : 0;
    pane.current.scrollTo(0, isPaged ? 0 : start);
    // A phone hides the pane until the address names a memory, and a hidden pane cannot scroll.
  }, [sought, params.id, startsAtEnd, isPaged && offset]);
  useLayoutEffect(() => {
    if (wasAtEnd) pane.current?.scrollTo(0, pane.current.scrollHeight);
  }, [total]);
  return pane;
}

export function Conversation(props: Props) {
  const { transcript, opener, sought, withInjections, children } = props;
  const { changed } = useAddress();
  const pane = useScrolling(props);
  const { host, offset, total, entries } = transcript;
  const frames = entries.flatMap(({ frame }) => frame ?? []);
  const later = total - offset - entries.length;
  const pager = (from: number, label: string) => (
    <Link class="more" href={changed({ ...opener, from: String(from) })}>
      {label}
    </Link>
  );
  return (
    <>
      <header class="heading">
        <Host id={host} />
        {frames[0] && <b title={frames[0].project}>{projectName(frames[0].project)}</b>}
        {[...new Set(frames.flatMap(({ branch }) => branch ?? []))].map((branch) => (
          <code key={branch}>{branch}</code>
        ))}
        {frames[0]?.machine && <span>on {frames[0].machine}</span>}
        {entries[0] && <Time at={entries[0].at} format={fullTime} />}
        {children}
      </header>
      <div ref={pane} class={withInjections ? 'conversation annotated' : 'conversation'}>
        {offset > 0 && pager(Math.max(0, offset - WINDOW), count(offset, 'earlier message'))}
        {turnsOf(entries.filter(({ frame }) => frame || withInjections)).map((turn) => (
          <section key={turn[0].frame?.id ?? turn[0].at} class="turn">
            <Entry entry={turn[0]} sought={sought} />
            {withInjections && <Told entry={turn[0]} />}
            <div class="replies">
              {turn.slice(1).map((entry) => (
                <Entry key={entry.frame?.id} entry={entry} sought={sought} />
              ))}
            </div>
          </section>
        ))}
        {later > 0 && pager(offset + entries.length, count(later, 'later message'))}
      </div>
    </>
  );
}
