import { count, report, tell } from '@hive-mind/kit';
import type { Command } from 'commander';
import { awaitAnswer } from '../follow.js';
import { identify } from '../identify.js';
import type { Mesh } from '../mesh.js';
import { acknowledge, inbox, type Message, replyTo, type SentMessage, sendMessage } from '../messages.js';
import { EVERYONE, type Peer } from '../peers.js';
import { Refusal } from '../refusal.js';
import type { TerminalHost } from '../terminals/host.js';
import { type Waking, wakeRecipients, wakingLine } from '../terminals/wake.js';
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

type Sent = SentMessage & { wakings?: Waking[] };
type SendOptions = PeerOptions & { wake?: boolean };

const sentLines = ({ id, recipients, warning, notice, wakings = [] }: Sent) => [
  warning ? `Kept message ${id}. ${warning}` : `Sent message ${id} to ${recipients.join(', ')}.`,
  ...(notice ? [notice] : []),
  ...wakings.map(wakingLine),
];

const withWakeFlag = (sender: Command) => sender.option('--wake', 'have an idle agent read it now');

export function addMessageCommands(parent: Command, hosts: readonly TerminalHost[]): void {
  async function send(options: SendOptions, write: (mesh: Mesh, peer: Peer) => SentMessage) {
    const { mesh, peer, message, byPerson } = acting(options, (mesh, peer) => ({
      mesh,
      peer,
      message: write(mesh, peer),
      // An agent's command may have a terminal too, and may give any name.
      byPerson: process.stdin.isTTY && !peer.host && !identify(mesh),
    }));
    const wakings = options.wake
      ? await wakeRecipients(mesh, message, { hosts, mayType: true, byPerson })
      : undefined;
    return { mesh, peer, sent: { ...message, wakings } };
  }

  async function sendTo(to: string, words: string[], options: SendOptions) {
    const { sent } = await send(options, (mesh, peer) =>
      sendMessage(mesh, peer, { to, text: words.join(' ') }),
    );
    report(options, sent, sentLines);
  }

  async function ask(to: string, words: string[], options: PeerOptions & { wait?: number }) {
    const question = { to, text: words.join(' '), question: true };
    const { mesh, peer, sent } = await send({ ...options, wake: true }, (open, asker) =>
      sendMessage(open, asker, question),
    );
    if (!options.wait) return report(options, sent, sentLines);
    if (sent.warning) throw new Refusal(`Kept question ${sent.id}. ${sent.warning}`, sent);
    tell(
      [...sentLines(sent).slice(1), `Waiting for an answer from ${sent.recipients.join(' or ')}.`].join('\n'),
    );
    const answer = await awaitAnswer(mesh, peer, sent.id, options.wait);
    if (!answer)
      throw new Refusal(`Question ${sent.id} has no answer yet. One that comes will be in your inbox.`, sent);
    report(options, { ...sent, answer }, () => messageLines(answer));
  }

  const msg = parent.command('msg').description('write to other peers, and read what they wrote');
  withWakeFlag(meshCommand(msg, 'send <to> <text...>', `send a message to ${ADDRESSES}`)).action(
    meshAction(sendTo),
  );

  withWakeFlag(meshCommand(msg, 'reply', "answer a message's sender, and mark it as read"))
    .argument('<id>', "the message's number", anId)
    .argument('<text...>')
    .action(
      meshAction(async (id: number, words: string[], options: SendOptions) => {
        const { sent } = await send(options, (mesh, peer) => replyTo(mesh, peer, id, words.join(' ')));
        report(options, sent, sentLines);
      }),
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

  meshCommand(parent, 'ask <to> <question...>', `put a question to ${ADDRESSES}, and wake whoever is idle`)
    .option('--wait <time>', 'wait this long for the answer, such as 2m; exits 1 if none comes', aDuration)
    .action(meshAction(ask));

  withWakeFlag(meshCommand(parent, 'broadcast <text...>', 'send a message to every peer')).action(
    meshAction((words: string[], options: SendOptions) => sendTo(EVERYONE, words, options)),
  );
}
