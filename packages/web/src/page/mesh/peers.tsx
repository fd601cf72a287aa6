import type { Peer, PeerStatus } from '@hive-mind/mesh';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { Link } from 'wouter-preact';
import { useAddress } from '../address.js';
import { count, hostName } from '../format.js';
import { Badge, Host, Time, type Tone } from '../parts/labels.js';

const TONES: Partial<Record<PeerStatus, Tone>> = { busy: 'good', blocked: 'bad' };

export const Peers = createContext<Peer[]>([]);
export const isPresent = ({ status }: Peer): boolean => status !== 'stale' && status !== 'exited';

export const PeerName = ({ name }: { name: string }) => (
  <Host id={useContext(Peers).find((peer) => peer.name === name)?.host ?? ''} name={name} />
);

function PeerCard({ name, status, host, session_id, tags, seen_at }: Peer) {
  const { elsewhere } = useAddress();
  return (
    <li class="card">
      <header>
        <PeerName name={name} /> <Badge tone={TONES[status]}>{status}</Badge>
      </header>
      <span class="meta">
        {host && session_id ? (
          <Link href={elsewhere('/sessions', { in: host, session: session_id })}>{hostName(host)}</Link>
        ) : (
          <span>{name === 'console' ? 'You, from here' : 'A terminal'}</span>
        )}
        <span>{tags.map((tag) => `#${tag}`).join(' ')}</span>
        <Time at={seen_at} />
      </span>
    </li>
  );
}

export function PeerList() {
  const peers = useContext(Peers);
  const [present, gone] = [peers.filter(isPresent), peers.filter((peer) => !isPresent(peer))];
  const cards = (some: Peer[]) => (
    <ul class="cards peers">
      {some.map((peer) => (
        <PeerCard key={peer.name} {...peer} />
      ))}
    </ul>
  );
  return (
    <>
      {present.length > 0 ? (
        cards(present)
      ) : (
        <p class="muted">Nobody is working here. Start an agent in this project, and it joins by itself.</p>
      )}
      {gone.length > 0 && (
        <details class="gone">
          <summary class="minor">{count(gone.length, 'peer has', 'peers have')} gone</summary>
          {cards(gone.toReversed())}
        </details>
      )}
    </>
  );
}
