import { UserError } from '@hive-mind/core';
import { checkName, cleanText } from './input.js';
import { type Mesh, SHOWN } from './mesh.js';
import { EVERYONE, isLive, livePeers, type Peer, requirePeer, updatePeer } from './peers.js';
import { requireTask } from './tasks.js';
import { ago, HOUR_MS } from './time.js';

export interface Message {
  id: number;
  from: string;
  /** A peer's name, `all`, `tag:<tag>` or `task:<id>`. */
  to: string;
  text: string;
  /** The sender wants an answer. */
  question?: boolean;
  reply_to?: number;
  sent_at: string;
  /** The peers whose model was given it with a prompt. */
  delivered_to: string[];
  read_by: string[];
}

export interface SentMessage extends Message {
  /** The live peers that it is for. */
  recipients: string[];
  /** Set when there is none: why, and what becomes of the message. */
  warning?: string;
  /** Set when it is too long to come whole with a prompt. */
  notice?: string;
}

type MessageRow = Omit<Message, 'question' | 'read_by' | 'delivered_to'> & {
  question: number;
  read_by: string;
  delivered_to: string;
};

/** A peer gets what was sent to a group this long before it joined. Anything older was not meant for it. */
const LATECOMER_MS = HOUR_MS;

/** The mesh's part of an injection's budget. Memory gets whatever it leaves. */
export const newsBytesOf = (budget: number): number => Math.min(2500, 0.7 * budget);
/** The fence, the instructions and a message's heading. */
const AROUND_A_MESSAGE_BYTES = 900;
const CUT_NOTICE =
  'It is too long to come whole with a prompt. Agents get its start, and are told to read the rest with `msg inbox`.';

/** How many bytes of a message come with a prompt. Sender and reader go by the same figure. */
export const messageRoom = ({ settings }: Mesh): number =>
  Math.max(100, Math.floor(newsBytesOf(settings.prompt_bytes)) - AROUND_A_MESSAGE_BYTES);
export const fitsInNews = (text: string, room: number): boolean =>
  Buffer.byteLength(JSON.stringify(text)) <= room;

/** The latest `limit`, oldest first. The project is `?1`. */
function selectMessages(mesh: Mesh, condition: string, params: (string | number)[], limit = -1): Message[] {
  const rows = mesh.select<MessageRow>(
    `SELECT id, sender AS "from", address AS "to", text, is_question AS question, reply_to, sent_at, delivered_to, read_by
     FROM messages WHERE project = ?1 AND ${SHOWN} AND ${condition} ORDER BY id DESC LIMIT ${Math.trunc(limit)}`,
    ...params,
  );
  return rows.reverse().map((row) => ({
    ...row,
    question: row.question === 1 || undefined,
    delivered_to: JSON.parse(row.delivered_to),
    read_by: JSON.parse(row.read_by),
  }));
}

/** Everyone's, for a person who watches. */
export const listMessages = (mesh: Mesh, { limit = 200 } = {}): Message[] =>
  selectMessages(mesh, '1', [], limit);

/** A peer's unread messages or, with `all`, the read ones too. Those to a task are for its owner and its creator. */
export function inbox(mesh: Mesh, peer: Peer, { all = false, limit = -1 } = {}): Message[] {
  const groups = [EVERYONE, ...peer.tags.map((tag) => `tag:${tag}`)];
  return selectMessages(
    mesh,
    `sender != ?2 AND (?5 OR ?2 NOT IN (SELECT value FROM json_each(read_by))) AND (address = ?2
       OR (sent_at > ?4 AND address IN (SELECT value FROM json_each(?3)))
       OR address IN (SELECT 'task:' || id FROM tasks WHERE project = ?1 AND ?2 IN (owner, created_by)))`,
    [peer.name, JSON.stringify(groups), Date.parse(peer.joined_at) - LATECOMER_MS, Number(all)],
    limit,
  );
}

export const findMessage = (mesh: Mesh, id: number): Message | undefined =>
  selectMessages(mesh, 'id = ?2', [id])[0];

export function markDelivered(mesh: Mesh, peer: string, id: number): void {
  const isNew = mesh.store.run(
    `UPDATE messages SET delivered_to = json_insert(delivered_to, '$[#]', ?1)
     WHERE id = ?2 AND ?1 NOT IN (SELECT value FROM json_each(delivered_to))`,
    peer,
    id,
  );
  if (isNew) mesh.record(peer, 'message.delivered', id);
}

/** Marks messages as read by this peer alone. Without ids, all of its unread ones. */
export function acknowledge(mesh: Mesh, peer: Peer, ids?: number[]): number[] {
  return mesh.change(() => {
    const own = inbox(mesh, peer, { all: true });
    const stray = ids?.find((id) => !own.some((message) => message.id === id));
    if (stray !== undefined) throw new UserError(`${peer.name} has no message ${stray}.`);
    const unread = own
      .filter(({ id, read_by }) => (ids?.includes(id) ?? true) && !read_by.includes(peer.name))
      .map(({ id }) => id);
    for (const id of unread) {
      mesh.store.run(
        "UPDATE messages SET read_by = json_insert(read_by, '$[#]', ?) WHERE id = ?",
        peer.name,
        id,
      );
      mesh.record(peer.name, 'message.read', id);
    }
    return ids ?? unread;
  });
}

interface Address {
  to: string;
  includes(peer: Peer): boolean;
  /** What to say if no live peer is at it. */
  ifVacant: string;
}

function addressOf(mesh: Mesh, written: string): Address {
  const [, kind, rest = ''] = /^(tag|task):(.*)$/.exec(written.toLowerCase()) ?? [];
  const latecomers = 'One that joins within an hour will get the message.';
  if (written.toLowerCase() === EVERYONE)
    return { to: EVERYONE, includes: () => true, ifVacant: `No other peer is live. ${latecomers}` };
  if (kind === 'tag') {
    const tag = checkName(rest, 'A tag');
    const ifVacant = `No other live peer has the tag ${tag}. ${latecomers}`;
    return { to: `tag:${tag}`, includes: ({ tags }) => tags.includes(tag), ifVacant };
  }
  if (kind === 'task') {
    if (!/^\d+$/.test(rest)) throw new UserError('Address a task by its number, as in task:3.');
    const { id, owner, created_by } = requireTask(mesh, Number(rest));
    const ifVacant = `No other live peer owns or created task ${id}. Whoever claims it will get the message.`;
    return { to: `task:${id}`, includes: ({ name }) => name === owner || name === created_by, ifVacant };
  }
  const peer = requirePeer(mesh, written);
  // Its name must not pass to another session while the message waits.
  if (!isLive(peer)) updatePeer(mesh, peer.name, { is_known: 1 });
  const ifVacant = `${peer.name} has gone (${peer.status}, last seen ${ago(peer.seen_at)}). It will get the message only if it returns.`;
  return { to: peer.name, includes: ({ name }) => name === peer.name, ifVacant };
}

export function sendMessage(
  mesh: Mesh,
  peer: Peer,
  draft: { to: string; text: string; question?: boolean; replyTo?: number },
): SentMessage {
  const text = cleanText(mesh.hidden.maskRaw(draft.text), 'The message');
  return mesh.change(() => {
    const { to, includes, ifVacant } = addressOf(mesh, draft.to.trim());
    if (to === peer.name) throw new UserError(`${to} cannot send a message to itself.`);
    const id = mesh.insert('messages', {
      folder: mesh.folder,
      sender: peer.name,
      address: to,
      text,
      is_question: Number(draft.question ?? false),
      reply_to: draft.replyTo,
      sent_at: Date.now(),
    });
    mesh.record(peer.name, 'message.sent', `${id} to ${to}`);
    const recipients = livePeers(mesh)
      .filter((other) => other.name !== peer.name && includes(other))
      .map(({ name }) => name);
    return {
      ...(findMessage(mesh, id) as Message),
      recipients,
      warning: recipients.length === 0 ? ifVacant : undefined,
      notice: fitsInNews(text, messageRoom(mesh)) ? undefined : CUT_NOTICE,
    };
  });
}

/** Answers a message's sender, and marks that message as read. */
export function replyTo(mesh: Mesh, peer: Peer, id: number, text: string): SentMessage {
  return mesh.change(() => {
    acknowledge(mesh, peer, [id]);
    const asked = findMessage(mesh, id) as Message;
    return sendMessage(mesh, peer, { to: asked.from, text, replyTo: id });
  });
}

/** The first answer to a peer's question, which is then marked as read. */
export function takeAnswer(mesh: Mesh, peer: Peer, questionId: number): Message | undefined {
  const [answer] = selectMessages(mesh, 'reply_to = ?2', [questionId]);
  if (answer) acknowledge(mesh, peer, [answer.id]);
  return answer;
}
