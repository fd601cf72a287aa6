// Has an idle peer take a turn now. It gets one fixed line, and its prompt hook brings the message as it brings any.
import { WAKE_LINE } from '@hive-mind/shim-core/internal';
import { follow } from '../follow.js';
import type { Mesh } from '../mesh.js';
import { findMessage, type SentMessage } from '../messages.js';
import { withMesh } from '../open-mesh.js';
import { type PeerRow, peerRow, runs, updatePeer } from '../peers.js';
import { describeProcess } from '../processes.js';
import type { TerminalHost } from './host.js';
import { activityIn, CURSOR, readScreen } from './screen.js';
import { type Terminal, terminalOf } from './terminal.js';
import { typeLine } from './typing.js';

/** So often in a row a peer is woken by anyone but a person. A prompt that the user types starts the count again. */
export const MAX_WAKES = 5;
const DELIVERY_MS = 5000;

const OUTCOMES = {
  woken: 'was woken, and has the message.',
  called: 'has not taken the message yet, and gets it with its next prompt.',
  busy: 'is in a turn, and gets it with its next prompt.',
  asking: 'is waiting for the answer to a dialog, and gets it with its next prompt.',
  'not ready':
    'has something in its prompt or on its screen, so nothing was sent there. It gets it with its next prompt.',
  'too often': `has been woken ${MAX_WAKES} times since a person wrote to it, so it waits for one.`,
  'out of reach': 'cannot be woken from here, and gets it with its next prompt.',
};

export interface Waking {
  peer: string;
  outcome: keyof typeof OUTCOMES;
}

export interface WakeOptions {
  hosts: readonly TerminalHost[];
  /** No tool may. */
  mayType: boolean;
  byPerson?: boolean;
}

export const wakingLine = ({ peer, outcome }: Waking): string => `${peer} ${OUTCOMES[outcome]}`;

/** Enter follows only if the prompt then holds our line, and nothing else. */
function typeWakeLine(terminal: Terminal, { screen }: TerminalHost): Promise<boolean> {
  return typeLine(terminal, WAKE_LINE, () => {
    const text = readScreen(terminal.pane) ?? '';
    const lines = text.split('\n').filter((line) => line.includes(WAKE_LINE));
    // Not every host keeps its cursor in the prompt.
    const [before = '', after, ...more] =
      (lines.find((line) => line.startsWith(CURSOR)) ?? lines.at(-1))?.split(WAKE_LINE) ?? [];
    return (
      after !== undefined &&
      !/[\p{L}\p{N}]/u.test(before) &&
      !/^ ?\S/.test(after) &&
      more.length === 0 &&
      !activityIn(text, screen)
    );
  });
}

/** A host's server keeps a session after its window has closed, and would run the turn with nobody to see it. */
function isAttended({ process, runner, has_own_process }: PeerRow): boolean {
  if (!process) return false;
  return Boolean(has_own_process || runs(runner) || describeProcess(JSON.parse(process).pid)?.terminal);
}

async function call(row: PeerRow, { hosts, mayType, byPerson }: WakeOptions): Promise<Waking['outcome']> {
  const host = hosts.find(({ id }) => id === row.host);
  const terminal = terminalOf(row);
  const look = () => terminal && activityIn(readScreen(terminal.pane), host?.screen);
  const activity = look();
  if (activity === 'asking') return 'asking';
  // No hook marks the end of a turn that was interrupted, but the screen shows it.
  if (activity === 'working' || (row.state === 'busy' && activity !== 'ready')) return 'busy';
  if (row.wakes >= MAX_WAKES && !byPerson) return 'too often';
  const session = row.session &&
    isAttended(row) && { id: row.session, address: row.wake_address ?? undefined };
  if (session && (await host?.wake?.(session, WAKE_LINE))) return 'called';

  if (!mayType || !terminal || !host?.screen) return 'out of reach';
  if (row.state === 'busy') return 'busy';
  return look() === 'ready' && (await typeWakeLine(terminal, host)) ? 'called' : 'not ready';
}

/** Call it once the message is committed. It waits a few seconds, so that "woken" is said only of a peer that has it. */
export async function wakeRecipients(
  mesh: Mesh,
  { id, recipients }: SentMessage,
  options: WakeOptions,
): Promise<Waking[]> {
  const { dataDir, project } = mesh;
  const reopen = <Result>(work: (open: Mesh) => Result) => withMesh(dataDir, project, work);
  const agents = reopen((open) => recipients.flatMap((name) => peerRow(open, name) ?? [])).filter(
    ({ host }) => host,
  );
  const wakings = await Promise.all(
    agents.map(async (row): Promise<Waking> => {
      if (!mesh.settings.inject) return { peer: row.name, outcome: 'out of reach' };
      // The turn that another sender is starting brings this message too.
      if (!reopen((open) => beginCall(open, row.name))) return { peer: row.name, outcome: 'called' };
      const outcome = await call(row, options);
      reopen((open) =>
        outcome === 'called'
          ? countWake(open, row.name, options)
          : updatePeer(open, row.name, { called_at: null }),
      );
      return { peer: row.name, outcome };
    }),
  );

  let delivered: string[] = [];
  const isAwaited = ({ peer, outcome }: Waking) => outcome === 'called' && !delivered.includes(peer);
  const look = (open: Mesh) => {
    delivered = findMessage(open, id)?.delivered_to ?? [];
    return wakings.some(isAwaited) ? undefined : true;
  };
  if (wakings.some(isAwaited)) await follow(mesh, look, DELIVERY_MS);
  return wakings.map((waking) =>
    delivered.includes(waking.peer) ? { ...waking, outcome: 'woken' } : waking,
  );
}

const beginCall = (mesh: Mesh, name: string): boolean =>
  mesh.change(() => {
    const isFree = Date.now() - (peerRow(mesh, name)?.called_at ?? 0) > DELIVERY_MS;
    if (isFree) updatePeer(mesh, name, { called_at: Date.now() });
    return isFree;
  });

function countWake(mesh: Mesh, name: string, { byPerson }: WakeOptions): void {
  mesh.change(() => {
    updatePeer(mesh, name, { wakes: byPerson ? 0 : (peerRow(mesh, name)?.wakes ?? 0) + 1 });
    mesh.record(name, 'peer.woken');
  });
}
