// What happens in the home that a release keeps. Whatever a version learns to store should happen here too.
import { join } from 'node:path';
import { openDatabase } from '@hive-mind/core';
import type { ServerRows } from '../testing/kept-home.js';
import type { Sandbox } from '../testing/sandbox.js';
import { beginCursorTurn, printWithCursor } from './day/cursor.js';
import { harvest } from './day/harvest.js';
import { dropHermesEntry, useHermes } from './day/hermes.js';
import { Machine } from './day/machine.js';
import { saveAsAgent, saveAsUser } from './day/notes.js';
import { syncWithTheDesk } from './day/sync.js';
import { ERASED, REMEMBERED } from './day/texts.js';

const PAUSED = { HIVE_MIND_DISABLE: '1' };

function setUp(machine: Machine): void {
  const { box } = machine;
  box.write('.claude/settings.json', '{ "model": "opus" }\n');
  machine.hiveMind(['install', 'claude-code', 'cursor', 'zed']);
  machine.hiveMind(['install', 'codex', '--no-mcp'], { env: { CODEX_HOME: box.path('work/codex') } });
  machine.hiveMind(['config', 'set', 'eagerness', 'eager']);
  machine.hiveMind(['config', 'set', 'project_hosts', '{"example.com/acme/vault": ["codex"]}']);
}

function talk(machine: Machine): void {
  machine.turn('claude-code', 'first', { prompt: REMEMBERED.decision, reply: REMEMBERED.reply });
  machine.turn('codex', 'second', { prompt: REMEMBERED.question, reply: REMEMBERED.answer });
  machine.turn('claude-code', 'interrupted', {
    prompt: REMEMBERED.interruptedPrompt,
    midTurnPrompt: REMEMBERED.midTurnPrompt,
    reply: REMEMBERED.interruptedReply,
  });
  machine.turn('claude-code', 'scripted', {
    prompt: REMEMBERED.scriptedPrompt,
    reply: REMEMBERED.scriptedReply,
    env: { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' },
  });
}

function useMesh(machine: Machine): void {
  machine.hiveMind(['task', 'create', REMEMBERED.task, '--peer', 'bo']);
  machine.hiveMind(['lock', 'acquire', REMEMBERED.lock, '--peer', 'al']);
  machine.hiveMind(['msg', 'send', 'bo', REMEMBERED.message, '--peer', 'al']);
  machine.hiveMind(['handoff', 'create', '--left', REMEMBERED.handoff, '--peer', 'al']);
}

function fillSpool(machine: Machine): void {
  machine.turn('claude-code', 'third', { prompt: REMEMBERED.spooledPrompt, reply: REMEMBERED.spooledReply });
  machine.turn('claude-code', 'fourth', { prompt: ERASED.paused, reply: 'Noted.', env: PAUSED });
  machine.hiveMind(['remember', REMEMBERED.spooledNote]);
  machine.tool('save_memory', { content: REMEMBERED.spooledAgentsNote, importance: 'critical' });
  printWithCursor(machine, 'printed', {
    prompt: REMEMBERED.spooledHistoryPrompt,
    reply: REMEMBERED.spooledHistoryReply,
  });
  printWithCursor(machine, 'printed-under-pause', {
    prompt: ERASED.pausedHistory,
    reply: 'Noted.',
    env: PAUSED,
  });
  dropHermesEntry(machine);
}

function whileLocked({ box }: Machine, name: string, work: () => void): void {
  const holder = openDatabase(join(box.dataDir, name), { readOnly: false, timeout: 0 });
  holder.exec('BEGIN IMMEDIATE');
  work();
  holder.exec('ROLLBACK');
  holder.close();
}

/** Gives what the sync server was left with. */
export async function liveADay(box: Sandbox): Promise<ServerRows> {
  const machine = new Machine(box);
  setUp(machine);
  talk(machine);
  saveAsUser(machine);
  saveAsAgent(machine);
  harvest(machine);
  // Set any earlier, this would keep out claude-mem's notes, whose folder is unknown.
  machine.hiveMind(['config', 'add', 'exclude', '~/clients/*']);
  useHermes(machine);
  const server = await syncWithTheDesk(machine);
  useMesh(machine);
  // A forget takes the wiki down, so it is compiled after the last of them.
  machine.hiveMind(['maintenance', '--cognify']);
  machine.hiveMind(['compile-wiki']);

  // While the store is locked, everything waits in the spool.
  whileLocked(machine, 'global.mind', () => {
    fillSpool(machine);
    // While the mesh is locked too, a new session is known only by its line on the sign-in sheet.
    whileLocked(machine, 'mesh/mesh.db', () => beginCursorTurn(machine, 'running', REMEMBERED.runningPrompt));
  });
  // Upgrading its plugin would take Python, which the test of a kept home does without. Its ledger stays.
  machine.hiveMind(['uninstall', 'hermes']);
  return server;
}
