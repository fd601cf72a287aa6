import type { PaneActivity } from '@hive-mind/mesh';
import { useContext, useEffect, useState } from 'preact/hooks';
import { Link } from 'wouter-preact';
import { useAddress } from '../address.js';
import { type Reply, useRead } from '../api.js';
import { Overview } from '../overview.js';
import { Opener } from '../parts/dialog.js';
import { Icon } from '../parts/icon.js';
import { Advice, Badge, Host } from '../parts/labels.js';
import { Empty, When } from '../parts/states.js';
import { useTick } from '../pulse.js';
import { StartPeer } from './dialogs.js';
import { type Listed, stateOf, Tile } from './tile.js';

const REREAD_MS = 2000;
const MARKS = {
  asking: <Badge tone="bad">asks</Badge>,
  ready: <Badge tone="accent">waits</Badge>,
  working: null,
};

/** A name can be given to a new terminal. */
const keyOf = ({ project, name, pid }: Listed) => `${project} ${name} ${pid}`;

function Wall({ project, terminals: all, hosts }: Reply<'terminals'> & { project?: string }) {
  const { params, changed } = useAddress();
  const { projects = [], mesh_projects = [] } = useContext(Overview).data ?? {};
  const [activities, setActivities] = useState<Record<string, PaneActivity | null>>({});
  const terminals = all.filter((listed) => !project || listed.project === project);
  const chosen =
    terminals.length === 1
      ? terminals[0]
      : terminals.find((listed) => listed.project === params.in && listed.name === params.peer);
  const stateIn = (listed: Listed) => stateOf(listed, activities[keyOf(listed)]);
  const asking = terminals.filter((listed) => stateIn(listed) === 'asking').length;
  useEffect(() => {
    document.title = document.title.replace(/^(?:\(\d+\) )?/, asking > 0 ? `(${asking}) ` : '');
  }, [asking]);
  const folders = projects.flatMap(({ project: key, root }) => (root ? key : []));
  const startable = [...new Set([...(project ? [project] : []), ...mesh_projects, ...folders])];

  const tab = (listed: Listed) => {
    const state = stateIn(listed);
    return (
      <Link
        key={keyOf(listed)}
        href={changed({ in: listed.project, peer: listed.name })}
        aria-current={listed === chosen}
      >
        <Host id={listed.host ?? ''} name={listed.name} />
        {state && MARKS[state]}
      </Link>
    );
  };
  return (
    <>
      <div class="tabs">
        <div>
          {terminals.length > 1 && (
            <Link href={changed({ in: undefined, peer: undefined })} aria-current={!chosen}>
              All
            </Link>
          )}
          {terminals.length > 1 && terminals.map(tab)}
        </div>
        {startable.length > 0 && (
          <Opener dialog={<StartPeer projects={startable} hosts={hosts} />}>
            <Icon name="plus" /> Start a peer
          </Opener>
        )}
      </div>
      {terminals.length === 0 && (
        <Empty title="No agent is in a terminal">
          <Advice text="Run `hive-mind peer start --` and its command in your project. After `hive-mind install --shims` the plain command does that by itself." />
        </Empty>
      )}
      <div class={chosen ? 'wall alone' : 'wall'} hidden={terminals.length === 0}>
        {terminals.map((listed) => (
          <Tile
            key={keyOf(listed)}
            listed={listed}
            state={stateIn(listed)}
            mode={chosen ? (listed === chosen ? 'alone' : 'hidden') : 'among others'}
            onActivity={(activity) =>
              setActivities((known) =>
                known[keyOf(listed)] === activity ? known : { ...known, [keyOf(listed)]: activity },
              )
            }
          />
        ))}
      </div>
    </>
  );
}

export function TerminalsView({ project }: { project?: string }) {
  const { params } = useAddress();
  const loaded = useRead('terminals', {}, `${useTick(REREAD_MS)} ${params.peer}`);
  return (
    <When loaded={loaded}>
      {(found) =>
        found.is_on ? (
          <Wall {...found} project={project} />
        ) : (
          <Empty title="Terminals are off">
            <Advice text="A terminal is a shell, so the console has none unless you ask. Run `hive-mind down` and then `hive-mind web --terminals`" />
          </Empty>
        )
      }
    </When>
  );
}
