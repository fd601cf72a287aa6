import { count, report, tell } from '@hive-mind/kit';
import type { Command } from 'commander';
import { awaitAnswer } from '../follow.js';
import { acknowledge, inbox, type Message, replyTo, type SentMessage, sendMessage } from '../messages.js';
import { Refusal } from '../refusal.js';
import { ago } from '../time.js';
import {
  acting,
  aDuration,
  anId,
  indented,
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

function reportSent(options: PeerOptions, sent: SentMessage): void {
  report(options, sent, ({ id, recipients, warning }) =>
    warning ? `Kept message ${id}. ${warning}` : `Sent message ${id} to ${recipients.join(', ')}.`,
  );
}

function send(to: string, words: string[], options: PeerOptions): void {
  reportSent(
    options,
    acting(options, (mesh, peer) => sendMessage(mesh, peer, { to, text: words.join(' ') })),
  );
}

const ask = meshAction(async ([to, words]: [string, string[]], options: PeerOptions & { wait?: number }) => {
  const { mesh, peer, sent } = acting(options, (mesh, peer) => ({
    mesh,
    peer,
    sent: sendMessage(mesh, peer, { to, text: words.join(' '), question: true }),
  }));
  if (!options.wait) return reportSent(options, sent);
  if (sent.warning) throw new Refusal(`Kept question ${sent.id}. ${sent.warning}`, sent);
  tell(`Waiting for an answer from ${sent.recipients.join(' or ')}.`);
  const answer = await awaitAnswer(mesh, peer, sent.id, options.wait);
  if (!answer)
    throw new Refusal(`Question ${sent.id} has no answer yet. One that comes will be in your inbox.`, sent);
  report(options, { ...sent, answer }, () => messageLines(answer));
});

export function addMessageCommands(parent: Command): void {
  const msg = parent.command('msg').description('write to other peers, and read what they wrote');
  meshCommand(msg, 'send <to> <text...>', `send a message to ${ADDRESSES}`).action(
    meshAction(([to, words]: [string, string[]], options) => send(to, words, options)),
  );

  meshCommand(msg, 'reply', "answer a message's sender, and mark it as read")
    .argument('<id>', "the message's number", anId)
    .argument('<text...>')
    .action(
      meshAction(([id, words]: [number, string[]], options) =>
        reportSent(
          options,
          acting(options, (mesh, peer) => replyTo(mesh, peer, id, words.join(' '))),
        ),
      ),
    );

  meshCommand(msg, 'inbox', 'list your unread messages')
    .option('--all', 'the read ones too')
    .action(
      meshAction((_: [], options: PeerOptions & { all?: boolean }) => {
        const messages = acting(options, (mesh, peer) => inbox(mesh, peer, options));
        report(options, { messages }, () => orElse(messages.flatMap(messageLines), 'No message is waiting.'));
      }),
    );

  meshCommand(msg, 'ack', 'mark messages as read, for you alone')
    .argument('[id...]', 'by default, all that are unread', (id, ids: number[] = []) => [...ids, anId(id)])
    .action(
      meshAction(([given]: [number[] | undefined], options) => {
        const ids = acting(options, (mesh, peer) =>
          acknowledge(mesh, peer, given?.length ? given : undefined),
        );
        report(options, { acknowledged: ids }, () => `Marked ${count(ids.length, 'message')} as read.`);
      }),
    );

  meshCommand(parent, 'ask <to> <question...>', `put a question to ${ADDRESSES}`)
    .option('--wait <time>', 'wait this long for the answer, such as 2m; exits 1 if none comes', aDuration)
    .action(ask);

  meshCommand(parent, 'broadcast <text...>', 'send a message to every peer').action(
    meshAction(([words]: [string[]], options) => send('all', words, options)),
  );
}
