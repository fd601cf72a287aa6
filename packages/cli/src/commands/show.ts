import { fullId, UserError } from '@hive-mind/core';
import { findSession, sessionLines, wholeSession } from '@hive-mind/history';
import { type CommonOptions, command, localTime, report, table, withMemory, wrapped } from '@hive-mind/kit';
import { type MemoryRecord, speakerOf } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { FEATURES } from '../features.js';

const PARENT_FIELDS: Record<string, string> = {
  correction: 'corrects',
  failure: 'began in',
  fact: 'quotes',
  skill: 'quotes',
};

function memoryLines(record: MemoryRecord): string[] {
  const fields = {
    id: record.id,
    date: localTime(record.created_at),
    from: `${speakerOf(record)}, in ${record.host}`,
    undone: record.undone && 'the conversation was rewound to before it',
    machine: record.machine,
    project: record.project,
    branch: record.branch,
    session: record.session_id,
    [PARENT_FIELDS[record.kind] ?? 'answers']: record.parent,
    quotation: record.labels?.quote,
    importance: `${record.importance}${record.pinned ? ', pinned' : ''}`,
  };
  const rows = [
    ...Object.entries(fields).flatMap(([name, value]) => (value ? [[name, value]] : [])),
    ...(record.files ?? []).map((file) => ['edited', file]),
    ...(record.commands ?? []).map((line) => ['ran', line]),
  ];
  return [...table(rows), '', ...wrapped(record.content, '')];
}

export function addShowCommand(program: Command): void {
  command(program, 'show <id>', 'print one memory in full, or a session as a whole').action(
    (id: string, options: CommonOptions) =>
      withMemory(FEATURES, (memory) => {
        const record = memory.find(fullId(memory, id))?.record;
        const views = memory.allViews();
        const session = record?.id === id ? undefined : findSession(views, id);
        if (record && session && session.id !== id)
          throw new UserError(
            `${id} could be ${record.id} or the session ${session.id}. Give more of the id.`,
          );
        if (session) report(options, wholeSession(views, session), sessionLines);
        else report(options, record ?? memory.require(id).record, memoryLines);
      }),
  );
}
