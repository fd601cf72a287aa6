import { useContext, useEffect, useState } from 'preact/hooks';
import { Link } from 'wouter-preact';
import type { ListedHit } from '../../server/reads/browse.js';
import { useAddress } from '../address.js';
import { useRead } from '../api.js';
import { Conversation, WINDOW } from '../conversation/conversation.js';
import { isMarkdown, Standing, speaker } from '../conversation/message.js';
import { midnight, projectName } from '../format.js';
import { Overview } from '../overview.js';
import { Filter, HostFilter, SearchField } from '../parts/filter.js';
import { Icon } from '../parts/icon.js';
import { Badge, Host, Time } from '../parts/labels.js';
import { Passage } from '../parts/passage.js';
import { Row, Split } from '../parts/split.js';
import { Empty, NothingStored, When } from '../parts/states.js';

const TYPING_MS = 80;
const [PAGE, MAX_HITS] = [30, 200];
const CLOSED = { id: undefined, from: undefined };
const AFRESH = { ...CLOSED, limit: undefined };
const IMPORTANCE = [
  ['', 'Any importance'],
  ['normal', 'Normal and up'],
  ['important', 'Important and up'],
  ['critical', 'Critical'],
];

function SearchBox() {
  const { params, refine } = useAddress();
  const { q = '' } = params;
  const [typed, setTyped] = useState<string>();
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => {
      refine({ ...AFRESH, q: typed });
      setTyped(undefined);
    }, TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <SearchField
      aria-label="Search memory"
      placeholder="Search what was said and done"
      maxLength={500}
      autocomplete="off"
      spellcheck={false}
      value={typed ?? q}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
    />
  );
}

function Filters() {
  const { params, refine } = useAddress();
  const day = (name: string, label: string) => (
    <label class="day">
      {label}
      <input
        type="date"
        max="9999-12-31"
        class={params[name] ? undefined : 'muted'}
        value={params[name] ?? ''}
        onChange={({ currentTarget }) => refine({ ...AFRESH, [name]: currentTarget.value })}
      />
    </label>
  );
  return (
    <div class="filters">
      <HostFilter clears={AFRESH} />
      <Filter label="Importance" name="importance" options={IMPORTANCE} clears={AFRESH} />
      <button
        type="button"
        aria-pressed={Boolean(params.pinned)}
        onClick={() => refine({ ...AFRESH, pinned: params.pinned ? undefined : 'true' })}
      >
        <Icon name="pin" /> Pins
      </button>
      {day('since', 'From')}
      {day('until', 'To')}
    </div>
  );
}

function HitText({ hit }: { hit: ListedHit }) {
  const { params } = useAddress();
  return (
    <>
      <span class="meta">
        <Host id={hit.host} />
        {hit.kind !== 'reply' && <span>{speaker(hit)}</span>}
        {!params.project && <span>{projectName(hit.project)}</span>}
        {hit.machine && <span>on {hit.machine}</span>}
        <Standing frame={hit} />
        {hit.replaced_by && <Badge>Replaced</Badge>}
        <Time at={hit.created_at} />
      </span>
      <Passage text={hit.passage} words={hit.words} isMarkdown={isMarkdown(hit)} />
    </>
  );
}

function Opened({ id }: { id: string }) {
  const { params, elsewhere } = useAddress();
  return (
    <When loaded={useRead('conversation', { id, offset: params.from, limit: WINDOW })}>
      {(transcript) => (
        <Conversation transcript={transcript} opener={{ id }} sought={id}>
          {transcript.session_id && (
            <Link
              href={elsewhere('/sessions', { in: transcript.host, session: transcript.session_id, at: id })}
            >
              See what it was told
            </Link>
          )}
        </Conversation>
      )}
    </When>
  );
}

export function MemoryView() {
  const { params, changed, elsewhere } = useAddress();
  const { q, project, host, importance, pinned } = params;
  const limit = Number(params.limit ?? PAGE);
  const dates = { since: midnight(params.since), before: midnight(params.until, 1) };
  const found = useRead('search', { q, project, host, importance, pinned, ...dates, limit });
  const id = params.id ?? found.data?.hits[0]?.id;
  if (useContext(Overview).data?.projects.length === 0) return <NothingStored />;

  const list = (
    <>
      <search class="controls">
        <SearchBox />
        <Filters />
      </search>
      <div class="rows">
        <When loaded={found}>
          {({ hits }) =>
            hits.length === 0 ? (
              <Empty title="Nothing found">
                Search goes by words, so try others that may have been used, or{' '}
                <Link href={elsewhere('/memory', { project: undefined, q })}>look everywhere</Link>.
              </Empty>
            ) : (
              <ul>
                {hits.map((hit) => (
                  <Row key={hit.id} href={changed({ ...CLOSED, id: hit.id })} isOpen={hit.id === id}>
                    <HitText hit={hit} />
                  </Row>
                ))}
              </ul>
            )
          }
        </When>
        {found.data?.hits.length === limit && limit < MAX_HITS && (
          <Link class="more" replace href={changed({ limit: String(Math.min(MAX_HITS, 2 * limit)) })}>
            Show more
          </Link>
        )}
      </div>
    </>
  );
  return (
    <Split label="Memories" list={list} back={params.id && changed(CLOSED)} address={changed({ id })}>
      {id && <Opened key={id} id={id} />}
    </Split>
  );
}
