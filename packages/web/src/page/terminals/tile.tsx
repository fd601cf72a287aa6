import type { PaneActivity } from '@hive-mind/mesh';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { Link } from 'wouter-preact';
import { useAddress } from '../address.js';
import type { Reply } from '../api.js';
import { projectName } from '../format.js';
import { Opener, Overlay } from '../parts/dialog.js';
import { Badge, Host } from '../parts/labels.js';
import { StopPeer } from './dialogs.js';
import { Keys, withCtrl } from './keys.js';
import { type Link as Joined, openLink } from './link.js';

export type Listed = Reply<'terminals'>['terminals'][number];

/** The screen knows of dialogs and interruptions, which no hook reports. Of any other program we know nothing. */
export function stateOf(
  { host, status, session_id }: Listed,
  activity?: PaneActivity | null,
): PaneActivity | undefined {
  if (activity || !host || !session_id) return activity ?? undefined;
  return status === 'busy' ? 'working' : status === 'idle' ? 'ready' : undefined;
}

const BADGES = {
  asking: <Badge tone="bad">Needs your answer</Badge>,
  ready: <Badge tone="accent">Waiting for you</Badge>,
  working: <Badge tone="good">Working</Badge>,
};

interface Props {
  listed: Listed;
  state?: PaneActivity;
  mode: 'alone' | 'among others' | 'hidden';
  onActivity(activity: PaneActivity | null): void;
}

export function Tile({ listed, state, mode, onActivity }: Props) {
  const { name, project, host = '', is_ours } = listed;
  const { changed } = useAddress();
  const { toast } = useContext(Overlay);
  const [tile, screen] = [useRef<HTMLElement>(null), useRef<HTMLDivElement>(null)];
  const [link, setLink] = useState<Joined>();
  const [isConnected, setConnected] = useState(true);
  const [isCtrlHeld, holdCtrl] = useState(false);
  const ctrl = useRef(false);
  ctrl.current = isCtrlHeld;

  useEffect(() => {
    const opening = openLink(
      screen.current as HTMLElement,
      { project, peer: name },
      {
        connected: setConnected,
        activity: onActivity,
        refused: toast,
        leave: () => tile.current?.querySelector('a')?.focus(),
        keys(keys) {
          holdCtrl(false);
          return ctrl.current ? withCtrl(keys) : keys;
        },
      },
    );
    opening.then(setLink, () => setConnected(false));
    return () => void opening.then((opened) => opened.close());
  }, []);
  useEffect(() => link?.setSizing(mode === 'alone'), [link, mode]);

  return (
    <section ref={tile} class="tile" aria-label={name} hidden={mode === 'hidden'}>
      <header>
        <Link href={changed({ in: project, peer: name })}>
          <Host id={host} name={name} />
        </Link>
        <span class="minor" title={project}>
          {projectName(project)}
        </span>
        {isConnected ? state && BADGES[state] : <Badge>Reconnecting</Badge>}
        <Opener dialog={<StopPeer project={project} name={name} isOurs={is_ours} />}>
          {is_ours ? 'Stop' : 'Let go'}
        </Opener>
      </header>
      <div class="glass">
        <div ref={screen} />
      </div>
      {link && <Keys link={link} isCtrlHeld={isCtrlHeld} holdCtrl={holdCtrl} />}
    </section>
  );
}
