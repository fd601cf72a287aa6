import type { SessionSummary } from '@hive-mind/core';
import { useContext } from 'preact/hooks';
import { Link } from 'wouter-preact';
import { type Params, useAddress } from '../address.js';
import { useRead } from '../api.js';
import { Conversation, WINDOW } from '../conversation/conversation.js';
import { clockTime, grouped, longDate, projectName } from '../format.js';
import { Overview } from '../overview.js';
import { HostFilter } from '../parts/filter.js';
import { Host, Time } from '../parts/labels.js';
import { Passage } from '../parts/passage.js';
import { Row, Split } from '../parts/split.js';
import { Empty, NothingStored, When } from '../parts/states.js';

const PAGE = 50;
const CLOSED = { in: undefined, session: undefined, from: undefined, at: undefined };
const LATEST = { ...CLOSED, before: undefined, skip: undefined };

interface Chosen {
  host: string;
  session_id: string;
}

/** Many sessions can end at one time, so the next page starts at that time, less those that have been shown. */
function pageAfter(sessions: SessionSummary[], params: Params): Params {
  const { last_at: last = '' } = sessions.at(-1) ?? {};
  const before = new Date(Date.parse(last) + 1).toISOString();
  const shown = sessions.filter(({ last_at }) => last_at === last).length;
  return { before, skip: String(shown + (before === params.before ? Number(params.skip ?? 0) : 0)) };
}

function Timeline({ sessions, chosen }: { sessions: SessionSummary[]; chosen?: Chosen }) {
  const { params, changed } = useAddress();
  const row = ({ host, session_id, project, last_at, title }: SessionSummary) => (
    <Row
      key={`${host} ${session_id} ${project}`}
      href={changed({ ...CLOSED, in: host, session: session_id })}
      isOpen={host === chosen?.host && session_id === chosen.session_id}
    >
      <span class="meta">
        <Host id={host} />
        <span>{projectName(project)}</span>
        <Time at={last_at} format={clockTime} />
      </span>
      <Passage text={title} />
    </Row>
  );
  return (
    <>
      {grouped(sessions, ({ last_at }) => longDate(last_at)).map(([day, ofTheDay]) => (
        <section key={day} class="timeline">
          <h2>{day}</h2>
          <ul>{ofTheDay.map(row)}</ul>
        </section>
      ))}
      {sessions.length === PAGE && (
        <Link class="more" href={changed(pageAfter(sessions, params))}>
          Older sessions
        </Link>
      )}
    </>
  );
}

function Opened({ host, session_id: id }: Chosen) {
  const { params } = useAddress();
  return (
    <When loaded={useRead('session', { host, id, around: params.at, offset: params.from, limit: WINDOW })}>
      {(transcript) => (
        <Conversation
          transcript={transcript}
          opener={{ in: host, session: id }}
          sought={params.at}
          withInjections
          startsAtEnd={!params.session}
        />
      )}
    </When>
  );
}

export function SessionsView() {
  const { params, changed } = useAddress();
  const { project, host, before, skip, session } = params;
  const found = useRead('sessions', { project, host, before, skip, limit: PAGE });
  const chosen = session && params.in ? { host: params.in, session_id: session } : found.data?.sessions[0];
  if (useContext(Overview).data?.projects.length === 0) return <NothingStored />;

  const list = (
    <>
      <div class="controls filters">
        <HostFilter clears={LATEST} />
        {(before || session) && <Link href={changed(LATEST)}>Follow the latest</Link>}
      </div>
      <div key={`${before} ${skip}`} class="rows">
        <When loaded={found}>
          {({ sessions }) =>
            sessions.length > 0 ? (
              <Timeline sessions={sessions} chosen={chosen} />
            ) : (
              <Empty title="No sessions here">
                Choose another host or project, or start an agent in this one.
              </Empty>
            )
          }
        </When>
      </div>
    </>
  );
  return (
    <Split
      label="Sessions"
      list={list}
      back={session && changed(CLOSED)}
      address={changed({ in: chosen?.host, session: chosen?.session_id })}
    >
      {chosen && <Opened key={`${chosen.host} ${chosen.session_id}`} {...chosen} />}
    </Split>
  );
}
