// Everything that a peer could be told, as lines. `snapshot.ts` chooses among them.
import { clip, oneLine } from '@hive-mind/shim-core/internal';
import { type Edit, recentEdits } from '../edits.js';
import type { Handoff } from '../handoffs.js';
import { findLock, type Lock, listLocks } from '../locks.js';
import type { Mesh } from '../mesh.js';
import { fitsInNews, inbox, type Message, messageRoom } from '../messages.js';
import { findPeer, isLive, livePeers, type Peer } from '../peers.js';
import { findTask, isFinished, listTasks, type Task } from '../tasks.js';
import { ago, expiry, iso } from '../time.js';

export interface Fact {
  /** `<kind> <id>`. It holds no peer's words, since it is kept in the session's state file. */
  key: string;
  /** The fact is told again when this changes. */
  state?: unknown;
  line: string;
  /** The peer did this itself, so it is no news. */
  isOwnDoing?: boolean;
  /** If there is no room for it, a count will do. Any other waits for the next prompt. */
  isMinor?: boolean;
}

const LISTED_FILES = 4;
/** A session follows so many of each kind, however many there are. */
const FOLLOWED = 20;

/** A peer's words, on one line and within so many bytes. */
export function quote(text: string, maxBytes = 200): string {
  let kept = clip(oneLine(text), maxBytes);
  while (Buffer.byteLength(JSON.stringify(kept)) > maxBytes + 4)
    kept = clip(kept, Math.floor(kept.length * 0.8));
  return JSON.stringify(kept);
}

function fileList(files: string[]): string {
  const more = files.length > LISTED_FILES ? ` and ${files.length - LISTED_FILES} more` : '';
  const listed = files.slice(0, LISTED_FILES).map((file) => quote(file, 80));
  return listed.join(', ') + more;
}

function messageFact(
  { id, from, to, text, question, reply_to, sent_at }: Message,
  me: Peer,
  room: number,
): Fact {
  const answering = reply_to ? `, answering your ${reply_to}` : '';
  // A peer may well call itself "user".
  const heading = `Peer ${from} to ${to === me.name ? 'you' : to}${answering}, ${ago(sent_at)}`;
  const words = fitsInNews(text, room)
    ? JSON.stringify(text)
    : `${quote(text, room)} (Cut short. Before you act on it, read it whole with \`msg inbox\`.)`;
  return {
    key: `message ${id}`,
    line: `[${question ? 'question' : 'message'} ${id}] ${heading}: ${words}`,
  };
}

export function lockLine(
  { resource, holder, holder_gone, reason, expires_at }: Lock,
  me: string | undefined,
): string {
  const who = holder === me ? 'You hold' : `${holder}${holder_gone ? ', which has gone,' : ''} holds`;
  return `[lock] ${who} ${quote(resource)} ${expiry(expires_at)}${reason ? `: ${quote(reason)}` : ''}`;
}

const lockFact = (lock: Lock, me: Peer): Fact => ({
  key: `lock ${lock.id}`,
  state: [lock.expires_at, lock.reason],
  line: lockLine(lock, me.name),
  isOwnDoing: lock.holder === me.name,
});

function taskFact(task: Task, me: Peer): Fact {
  const { id, title, status, owner, owner_gone, note, created_by } = task;
  const whose = owner ? `, with ${owner === me.name ? 'you' : owner}` : '';
  const standing = `${status}${whose}${owner_gone ? ', which has gone, so it can be claimed' : ''}`;
  return {
    key: `task ${id}`,
    state: [status, owner, owner_gone, note],
    line: `[task ${id}] ${quote(title)} from ${created_by}: ${standing}${note ? `; note: ${quote(note)}` : ''}`,
    isOwnDoing: task.updated_by === me.name && !owner_gone,
    isMinor: owner !== me.name,
  };
}

export function handoffWords({ done, left, files }: Handoff): string {
  const parts = [
    done && `Done: ${quote(done, 200)}`,
    left && `Left: ${quote(left, 300)}`,
    files.length > 0 && `Files: ${fileList(files)}`,
  ];
  return parts.filter(Boolean).join(' ');
}

function handoffFact(handoff: Handoff, me: Peer): Fact {
  const { id, from, created_at } = handoff;
  return {
    key: `handoff ${id}`,
    line: `[handoff ${id}] From peer ${from}, ${ago(created_at)}. ${handoffWords(handoff)}`,
    isOwnDoing: from === me.name,
  };
}

function peerFact({ name, status, tags, checkout }: Peer, me: Peer, edits: Edit[]): Fact {
  const nearby = edits.filter((edit) => edit.peer === name && edit.checkout === me.checkout);
  const details = [
    status,
    checkout !== me.checkout && 'in another worktree',
    tags.length > 0 && `tagged ${tags.join(' ')}`,
    nearby.length > 0 && `recently edited ${fileList(nearby.map(({ file }) => file))}`,
  ];
  // Every turn goes from idle to busy and back, which is no news.
  const state = [status === 'blocked', tags];
  return {
    key: `peer ${name}`,
    state,
    line: `[peer] ${name}: ${details.filter(Boolean).join(', ')}`,
    isMinor: true,
  };
}

function collisionFacts({ name }: Peer, me: Peer, edits: Edit[]): Fact[] {
  const place = ({ checkout, file }: Edit) => `${checkout}\n${file}`;
  const own = new Set(edits.filter(({ peer }) => peer === me.name).map(place));
  const shared = edits.filter((edit) => edit.peer === name && own.has(place(edit)));
  const [latest] = shared;
  if (!latest) return [];
  const files = fileList(shared.map(({ file }) => file));
  const line = `[same file] ${name} edited ${files} in this worktree ${ago(iso(latest.at))}, and so did you. Read before you edit again.`;
  return [{ key: `collision ${name}`, state: [latest.at, shared.length], line }];
}

const newestFirst = <Item>(items: Item[]) => items.slice(-FOLLOWED).reverse();

/** The most pressing first. */
export function factsFor(mesh: Mesh, me: Peer, handoffs: Handoff[]): Fact[] {
  const others = livePeers(mesh).filter(({ name }) => name !== me.name);
  const edits = others.length > 0 ? recentEdits(mesh) : [];
  const isMine = ({ owner }: Task) => Number(owner === me.name);
  const tasks = listTasks(mesh).sort((a, b) => isMine(b) - isMine(a));
  return [
    ...inbox(mesh, me, { limit: FOLLOWED }).map((message) => messageFact(message, me, messageRoom(mesh))),
    ...others.flatMap((peer) => collisionFacts(peer, me, edits)),
    ...listLocks(mesh)
      .slice(-FOLLOWED)
      .map((lock) => lockFact(lock, me)),
    ...newestFirst(handoffs).map((handoff) => handoffFact(handoff, me)),
    ...newestFirst(others).map((peer) => peerFact(peer, me, edits)),
    ...tasks.slice(0, FOLLOWED).map((task) => taskFact(task, me)),
  ];
}

function endOfLock({ resource, holder, released_by, expires_at }: Lock, me: Peer): string | undefined {
  if (released_by === me.name || Date.parse(expires_at) > Date.now()) return undefined;
  const lock = `${holder === me.name ? 'Your' : `${holder}'s`} lock on ${quote(resource)}`;
  return `[lock] ${lock} ${released_by ? `was released by ${released_by}` : 'has expired'}.`;
}

/** What became of something that the peer was told of, if it is over and not merely crowded out. */
export function endingOf(mesh: Mesh, me: Peer, key: string): string | undefined {
  const [kind, id = ''] = key.split(' ');
  if (kind === 'peer')
    return isLive(findPeer(mesh, id) ?? { status: 'exited' }) ? undefined : `[peer] ${id} has gone.`;
  if (kind === 'handoff') {
    const taker = mesh.store.value<string>('SELECT taken_by FROM handoffs WHERE id = ?', Number(id));
    return taker && taker !== me.name ? `[${key}] ${taker} has taken it.` : undefined;
  }
  const lock = kind === 'lock' && findLock(mesh, Number(id));
  if (lock) return endOfLock(lock, me);
  const task = kind === 'task' && findTask(mesh, Number(id));
  return task && isFinished(task) && task.updated_by !== me.name ? taskFact(task, me).line : undefined;
}
