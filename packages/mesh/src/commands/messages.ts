import { count, report, tell } from '@hive-mind/kit';
import type { Command } from 'commander';
import { awaitAnswer } from '../follow.js';
import type { Mesh } from '../mesh.js';
import { acknowledge, inbox, type Message, replyTo, type SentMessage, sendMessage } from '../messages.js';
import { EVERYONE, type Peer } from '../peers.js';
import { Refusal } from '../refusal.js';
import { ago } from '../time.js';
import {
  acting,
  aDuration,
  anId,
  asPeer,
  indented,
  type ListOptions,
  meshAction,
  meshCommand,
  orElse,
  type PeerOptions,
} from './context.js';

const ADDRESSES = 'a peer, all, tag:<tag> or task:<id>';

/** Its text is indented, so that none of it can pass for another's heading. */
export function messageLines({ id, from, to, text, question, reply_to, sent_at }: Message): string[] {
  const kind = question ? 'Question' : 'Message';
  const answering = reply_to ? `, answering ${reply_to}` : '';
  return [`${kind} ${id} from peer ${from} to ${to}${answering}, ${ago(sent_at)}:`, ...indented(text)];
}

const sentLine = ({ id, recipients, warning }: SentMessage) =>
  warning ? `Kept message ${id}. ${warning}` : `Sent message ${id} to ${recipients.join(', ')}.`;

const send = (mesh: Mesh, peer: Peer, to: string, words: string[]) =>
  sendMessage(mesh, peer, { to, text: words.join(' ') });

const ask = meshAction(async (to: string, words: string[], options: PeerOptions & { wait?: number }) => {
  const { mesh, peer, sent } = acting(options, (mesh, peer) => ({
    mesh,
    peer,
    sent: sendMessage(mesh, peer, { to, text: words.join(' '), question: true }),
  }));
  if (!options.wait) return report(options, sent, sentLine);
  if (sent.warning) throw new Refusal(`Kept question ${sent.id}. ${sent.warning}`, sent);
  tell(`Waiting for an answer from ${sent.recipients.join(' or ')}.`);
  const answer = await awaitAnswer(mesh, peer, sent.id, options.wait);
  if (!answer)
    throw new Refusal(`Question ${sent.id} has no answer yet. One that comes will be in your inbox.`, sent);
  report(options, { ...sent, answer }, () => messageLines(answer));
});

export function addMessageCommands(parent: Command): void {
  const msg = parent.command('msg').description('write to other peers, and read what they wrote');
  meshCommand(msg, 'send <to> <text...>', `send a message to ${ADDRESSES}`).action(asPeer(send, sentLine));

  meshCommand(msg, 'reply', "answer a message's sender, and mark it as read")
    .argument('<id>', "the message's number", anId)
    .argument('<text...>')
    .action(
      asPeer((mesh, peer, id: number, words: string[]) => replyTo(mesh, peer, id, words.join(' ')), sentLine),
    );

  meshCommand(msg, 'inbox', 'list your unread messages')
    .option('--all', 'the read ones too')
    .action(
      asPeer(
        (mesh, peer, options: ListOptions) => ({ messages: inbox(mesh, peer, options) }),
        ({ messages }) => orElse(messages.flatMap(messageLines), 'No message is waiting.'),
      ),
    );

  meshCommand(msg, 'ack', 'mark messages as read, for you alone')
    .argument('[id...]', 'by default, all that are unread', (id, ids: number[] = []) => [...ids, anId(id)])
    .action(
      asPeer(
        (mesh, peer, ids?: number[]) => ({
          acknowledged: acknowledge(mesh, peer, ids?.length ? ids : undefined),
        }),
        ({ acknowledged }) => `Marked ${count(acknowledged.length, 'message')} as read.`,
      ),
    );

  meshCommand(parent, 'ask <to> <question...>', `put a question to ${ADDRESSES}`)
    .option('--wait <time>', 'wait this long for the answer, such as 2m; exits 1 if none comes', aDuration)
    .action(ask);

  meshCommand(parent, 'broadcast <text...>', 'send a message to every peer').action(
    asPeer((mesh, peer, words: string[]) => send(mesh, peer, EVERYONE, words), sentLine),
  );
}
