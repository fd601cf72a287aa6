import type { Handoff, Lock, MeshEvent, Message } from '@hive-mind/mesh';
import type { ComponentChildren, RenderableProps } from 'preact';
import { type Reply, useRead } from '../api.js';
import { Opener } from '../parts/dialog.js';
import { Icon } from '../parts/icon.js';
import { Advice, Badge, Time } from '../parts/labels.js';
import { Empty, ofProject, When } from '../parts/states.js';
import { useTick } from '../pulse.js';
import { Board } from './board.js';
import { NewMessage, NewTask, Release } from './dialogs.js';
import { isPresent, PeerList, PeerName, Peers } from './peers.js';

/** Locks expire and peers go stale without any file changing, so the mesh is simply read again. */
const REREAD_MS = 1000;

const Part = ({
  title,
  action,
  children,
}: RenderableProps<{ title: string; action?: ComponentChildren }>) => (
  <section aria-label={title}>
    <header class="part">
      <h2>{title}</h2>
      {action}
    </header>
    {children}
  </section>
);

/** A part that lists `items`, newest first. */
function Feed<Item extends { id: number }>(props: {
  title: string;
  action?: ComponentChildren;
  items: Item[];
  lines(item: Item): ComponentChildren;
  ifNone: string;
}) {
  return (
    <Part title={props.title} action={props.action}>
      <ul class="card ruled feed">
        {props.items.toReversed().map((item) => (
          <li key={item.id}>{props.lines(item)}</li>
        ))}
        {props.items.length === 0 && (
          <li class="muted">
            <p>
              <Advice text={props.ifNone} />
            </p>
          </li>
        )}
      </ul>
    </Part>
  );
}

function fateOf({ delivered_to, read_by }: Pick<Message, 'delivered_to' | 'read_by'>): string {
  const unanswered = delivered_to.filter((name) => !read_by.includes(name));
  const fates = [
    read_by.length > 0 && `read by ${read_by.join(', ')}`,
    unanswered.length > 0 && `delivered to ${unanswered.join(', ')}`,
  ];
  return fates.filter(Boolean).join('; ') || 'not delivered yet';
}

const messageLines = ({ from, to, text, question, sent_at, ...rest }: Message) => (
  <>
    <span class="meta">
      <PeerName name={from} /> <span>→ {to}</span>
      {question && <Badge tone="accent">question</Badge>}
      <span>{fateOf(rest)}</span>
      <Time at={sent_at} />
    </span>
    <p class="prose">{text}</p>
  </>
);

const lockLines = (project: string, lock: Lock) => (
  <div class="lock">
    <Icon name="lock" />
    <div>
      <code>{lock.resource}</code>
      <span class="meta">
        <PeerName name={lock.holder} />
        {lock.holder_gone && <Badge tone="bad">gone</Badge>}
        <span>
          ends <Time at={lock.expires_at} />
          {lock.reason && ` · ${lock.reason}`}
        </span>
      </span>
    </div>
    <Opener dialog={<Release project={project} lock={lock} />}>Release</Opener>
  </div>
);

const handoffLines = ({ from, taken_by, created_at, done, left, files }: Handoff) => (
  <>
    <span class="meta">
      <PeerName name={from} />
      {taken_by ? <span>taken by {taken_by}</span> : <Badge tone="accent">waiting</Badge>}
      <Time at={created_at} />
    </span>
    {Object.entries({ Done: done, Left: left, Files: files.join(', ') }).map(
      ([name, text]) =>
        text && (
          <p key={name} class="prose">
            <span class="muted">{name}:</span> {text}
          </p>
        ),
    )}
  </>
);

const eventLine = ({ peer, type, subject, at }: MeshEvent) => (
  <span class="meta">
    <PeerName name={peer} />
    <span>
      {type.replace(/^peer\./, '').replace(/[._]/g, ' ')}
      {subject && `: ${subject}`}
    </span>
    <Time at={at} />
  </span>
);

function addressesIn({ peers, tasks }: Reply<'mesh'>): string[] {
  const present = peers.filter((peer) => isPresent(peer) && peer.name !== 'console');
  return [
    'all',
    ...present.map(({ name }) => name),
    ...new Set(present.flatMap(({ tags }) => tags.map((tag) => `tag:${tag}`))),
    ...tasks
      .filter(({ status }) => status !== 'done' && status !== 'abandoned')
      .map(({ id }) => `task:${id}`),
  ];
}

function Parts({ project, mesh }: { project: string; mesh: Reply<'mesh'> }) {
  const adder = (label: string, dialog: ComponentChildren) => (
    <Opener dialog={dialog}>
      <Icon name="plus" /> {label}
    </Opener>
  );
  return (
    <Peers.Provider value={mesh.peers}>
      <Part title="Peers">
        <PeerList />
      </Part>
      <Part title="Tasks" action={adder('New task', <NewTask project={project} />)}>
        {mesh.tasks.length > 0 ? (
          <Board tasks={mesh.tasks} />
        ) : (
          <p class="card muted">
            No tasks. Create one, and every agent in this project can see it and claim it.
          </p>
        )}
      </Part>
      <div class="halves">
        <Feed
          title="Messages"
          action={adder('New message', <NewMessage project={project} addresses={addressesIn(mesh)} />)}
          items={mesh.messages}
          lines={messageLines}
          ifNone="No messages. One that you send wakes an agent that is idle."
        />
        <Feed
          title="Locks"
          items={mesh.locks}
          lines={(lock) => lockLines(project, lock)}
          ifNone="Nothing is locked. A peer takes a file with `hive-mind lock acquire`"
        />
        <Feed
          title="Handoffs"
          items={mesh.handoffs}
          lines={handoffLines}
          ifNone="No handoffs. A peer leaves its work to the next with `hive-mind handoff create`"
        />
        <Feed title="Events" items={mesh.events} lines={eventLine} ifNone="What peers do is listed here." />
      </div>
    </Peers.Provider>
  );
}

function ProjectMesh({ project }: { project: string }) {
  return (
    <div class="sheet">
      <When loaded={useRead('mesh', { project }, useTick(REREAD_MS))}>
        {(mesh) => <Parts project={project} mesh={mesh} />}
      </When>
    </div>
  );
}

const NoProject = () => (
  <Empty title="Nobody is working yet">
    <Advice text="Run `hive-mind setup`, and start agents in one repository. They see each other there, and you see them here." />
  </Empty>
);

export const MeshView = ofProject(ProjectMesh, NoProject);
