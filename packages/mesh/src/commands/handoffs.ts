import type { Upkeep } from '@hive-mind/core';
import { report, UsageError, withMemory } from '@hive-mind/kit';
import type { Command } from 'commander';
import { acceptHandoff, createHandoff, type Handoff, listHandoffs } from '../handoffs.js';
import { ago } from '../time.js';
import {
  acting,
  anId,
  indented,
  type ListOptions,
  meshAction,
  meshCommand,
  observing,
  orElse,
  type PeerOptions,
} from './context.js';

export function handoffLines({ id, from, created_at, taken_by, done, left, files }: Handoff): string[] {
  const parts = Object.entries({ Done: done, Left: left, Files: files.join(', ') });
  return [
    `Handoff ${id} from peer ${from}, ${ago(created_at)}${taken_by ? `, taken by ${taken_by}` : ''}:`,
    ...parts.flatMap(([heading, text]) => (text ? indented(`${heading}: ${text}`) : [])),
  ];
}

const create = (features: readonly Upkeep[]) =>
  meshAction(async (options: PeerOptions & Partial<Pick<Handoff, 'done' | 'left' | 'files'>>) => {
    if (!options.done && !options.left) throw new UsageError('Give --done, --left or both.');
    const handoff = await withMemory(features, (memory) =>
      acting(options, (mesh, peer) => createHandoff(mesh, memory, peer, options)),
    );
    const { id, frame_id } = handoff;
    report(options, handoff, () => `Left handoff ${id} for the next session, and saved it as ${frame_id}.`);
  });

export function addHandoffCommands(parent: Command, features: readonly Upkeep[]): void {
  const handoff = parent.command('handoff').description('leave unfinished work for a later session');
  meshCommand(handoff, 'create', 'say where the work stands; it is saved as a memory too')
    .option('--done <text>', 'what was done')
    .option('--left <text>', 'what is left')
    .option('--files <path...>', 'the files that it concerns')
    .action(create(features));

  meshCommand(handoff, 'list', 'list the handoffs that wait for a taker')
    .option('--all', 'the taken ones too')
    .action(
      meshAction(async (options: ListOptions) => {
        const handoffs = await withMemory(features, (memory) =>
          observing(options, (mesh) => listHandoffs(mesh, memory, options)),
        );
        report(options, { handoffs }, () => orElse(handoffs.flatMap(handoffLines), 'No handoff is waiting.'));
      }),
    );

  meshCommand(handoff, 'accept', 'take a handoff and read it in full; exits 1 if another peer has')
    .argument('<id>', "the handoff's number", anId)
    .action(
      meshAction(async (id: number, options: PeerOptions) => {
        const taken = await withMemory(features, (memory) =>
          acting(options, (mesh, peer) => acceptHandoff(mesh, memory, peer, id)),
        );
        report(options, taken, handoffLines);
      }),
    );
}
