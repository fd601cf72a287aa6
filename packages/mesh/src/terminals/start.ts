// Gives a peer a terminal, and takes it away.
import { basename } from 'node:path';
import { UserError } from '@hive-mind/core';
import type { Mesh } from '../mesh.js';
import {
  isLiveRow,
  joinAs,
  PEER_VARIABLE,
  type Peer,
  type PeerRow,
  peerRow,
  requirePeer,
  runs,
  updatePeer,
} from '../peers.js';
import { foregroundOf, markOf } from '../processes.js';
import { Refusal } from '../refusal.js';
import { leave, requireFreeName, usersEnvironment } from '../runs.js';
import { freeName, sessionRow } from '../sessions.js';
import type { TerminalHost } from './host.js';
import { type Launching, startServer, stopServer } from './own-server.js';
import { isSamePane, PANE_FORMAT, readPane } from './panes.js';
import { findTerminal, listTerminals, requireTerminal, terminalOf } from './terminal.js';
import { isOnPath, requireTmux, tmux } from './tmux.js';

export interface Wanted extends Omit<Launching, 'env'> {
  name?: string;
  host?: TerminalHost;
  /** The id of a conversation of that host. */
  resume?: string;
  /** Bind that conversation although a live peer has it. */
  force?: boolean;
}

export const hostStartedBy = (command: string[], hosts: readonly TerminalHost[]): TerminalHost | undefined =>
  hosts.find(({ launch }) => launch?.program === basename(command[0] ?? ''));

/** As in `--resume <id>`. A fork is a new conversation, and the first hook tells us of any that is not named. */
function conversationIn(command: string[], host?: TerminalHost): string | undefined {
  const { resume = [], resumeToo = [], forking = [] } = host?.launch ?? {};
  const words = command.flatMap((word) => (word.startsWith('--') ? word.split('=') : word));
  const at = words.findIndex((word) => [...resume, ...resumeToo].includes(word));
  const isNamed = at > 0 && /^\w[\w.:-]{7,}$/.test(words[at + 1] ?? '');
  return isNamed && !words.some((word) => forking.includes(word)) ? words[at + 1] : undefined;
}

/** A conversation keeps its peer's name. One that is running is joined, unless the command asks for more than that. */
function nameFor(mesh: Mesh, { host, command, resume, force }: Wanted, session?: string): string {
  const former = host && session ? sessionRow(mesh, host.id, session) : undefined;
  const isPlain = !force && command.length <= (resume ? 1 : 3);
  if (former && (!isInUse(former) || (isPlain && terminalOf(former)))) return former.name;
  return freeName(mesh, host?.id ?? basename(command[0] ?? ''));
}

const isInUse = (row: PeerRow): boolean => isLiveRow(row) || Boolean(runs(row.runner));

/** A command that does not name the host's program is left as it is, and must resume the conversation itself. */
function commandOf({ command, host, resume }: Wanted): string[] {
  const { program, resume: flags } = host?.launch ?? {};
  const words = command.length === 0 && program ? [program] : command;
  if (words.length === 0) throw new UserError('Give the command to run after --, or a host with --kind.');
  const at = words.findIndex((word) => basename(word) === program);
  return resume && flags && at !== -1 && !words.includes(resume)
    ? words.toSpliced(at + 1, 0, ...flags, resume)
    : words;
}

/** Two processes that write one conversation would tangle it. */
function freeConversation(mesh: Mesh, host: string, session: string, force?: boolean): void {
  const holder = sessionRow(mesh, host, session);
  if (!holder) return;
  if (isInUse(holder) && !force)
    throw new Refusal(`${holder.name} has that conversation open. --force opens it a second time.`, {
      name: holder.name,
    });
  updatePeer(mesh, holder.name, { session: null });
}

/** The peer is written under the lock that its first hook waits for. */
export function startTerminal(mesh: Mesh, wanted: Wanted): { peer: Peer; reused: boolean } {
  requireTmux();
  return mesh.change(() => {
    const { host, cwd, force } = wanted;
    const session = wanted.resume ?? conversationIn(wanted.command, host);
    const name = wanted.name ?? nameFor(mesh, wanted, session);
    const { peer: running } = findTerminal(mesh, name) ?? {};
    if (running && session && session !== running.session_id)
      throw new Refusal(
        `${running.name} is running with another conversation. Stop it, or choose another name.`,
        { name },
      );
    if (running) return { peer: running, reused: true };

    const command = commandOf(wanted);
    if (!isOnPath(command[0] ?? '', { cwd })) throw new UserError(`${command[0]} was not found.`);
    if (host && session) freeConversation(mesh, host.id, session, force);
    requireFreeName(mesh, name);
    const peer = joinAs(mesh, name);
    const { pane, pid } = startServer(peer.name, {
      ...wanted,
      command,
      env: { ...usersEnvironment(), [PEER_VARIABLE]: peer.name },
    });
    updatePeer(mesh, name, {
      pane: JSON.stringify(pane),
      runner: JSON.stringify(markOf(pid)),
      process: null,
      state: 'idle',
      host: host?.id ?? null,
      session: session ?? null,
      wake_address: null,
      wakes: 0,
      checkout: mesh.project.checkout ?? null,
    });
    return { peer: requirePeer(mesh, name), reused: false };
  });
}

/** Makes a pane of the user's own tmux a peer's, for as long as what runs in it now does. */
export function adoptPane(mesh: Mesh, name: string, target: string, host?: TerminalHost): Peer {
  requireTmux();
  // `display-message` would take a target that is not there for the current pane.
  const printed = tmux([
    'has-session',
    '-t',
    target,
    ';',
    'display-message',
    '-p',
    '-t',
    target,
    PANE_FORMAT,
  ]);
  const shown = printed ? readPane(printed) : undefined;
  const runner = shown && foregroundOf(shown.pid);
  if (!shown || !runner)
    throw new UserError(`tmux has no pane ${target}. \`tmux list-panes -a\` lists them.`);
  return mesh.change(() => {
    const holder = listTerminals(mesh).find(({ pane }) => isSamePane(pane, shown.pane))?.peer;
    if (holder?.name.toLowerCase() === name.toLowerCase()) return holder;
    if (holder) throw new Refusal(`That pane is ${holder.name}'s already.`, { name: holder.name });
    if (findTerminal(mesh, name))
      throw new Refusal(`${name} has a terminal already. Stop it, or choose another name.`, { name });
    if (runs(peerRow(mesh, name)?.runner ?? null)) requireFreeName(mesh, name);
    joinAs(mesh, name);
    const known = peerRow(mesh, name)?.host ?? null;
    updatePeer(mesh, name, {
      pane: JSON.stringify(shown.pane),
      runner: JSON.stringify(runner),
      host: known ?? host?.id ?? null,
    });
    return requirePeer(mesh, name);
  });
}

/** Ends a terminal that we started. Any other runs on, out of our reach. */
export async function stopTerminal(mesh: Mesh, name: string): Promise<{ name: string; ended: boolean }> {
  const { peer, pane, owner } = requireTerminal(mesh, name);
  mesh.change(() => {
    updatePeer(mesh, name, { pane: null, runner: null, let_go: JSON.stringify({ pane, owner }) });
    if (pane.isOurs || !peer.session_id) leave(mesh, peer);
    else mesh.announce();
  });
  // Last, since an agent may be stopping itself.
  if (pane.isOurs) await stopServer(pane);
  return { name: peer.name, ended: Boolean(pane.isOurs) };
}
