import { openDatabase } from '@hive-mind/core';
import { KEPT_HERMES_PROFILE } from '../../testing/kept-home.js';
import type { Machine } from './machine.js';
import { ERASED, REMEMBERED } from './texts.js';

const SENDER = { platform: 'telegram', sender_id: '4242' };

/** Sends our child process what the plugin would in one session. */
function runSession(machine: Machine, session_id: string, requests: object[]): void {
  const shared = {
    home: machine.box.path(KEPT_HERMES_PROFILE),
    cwd: machine.cwd,
    platform: 'cli',
    session_id,
  };
  machine.hook(
    'hermes',
    'child',
    requests.map((request) => ({ ...shared, ...request })),
  );
}

function writeMemory({ box }: Machine, ...entries: string[]): void {
  box.write(`${KEPT_HERMES_PROFILE}/memories/MEMORY.md`, entries.join('\n§\n'));
}

function talkByGateway(machine: Machine): void {
  machine.command('hermes-hooks', ['allow', SENDER.platform, SENDER.sender_id]);
  // Only a direct chat counts as the user's, and only Hermes's own database says which those are.
  const path = machine.box.write(`${KEPT_HERMES_PROFILE}/state.db`, '');
  const db = openDatabase(path, { readOnly: false, timeout: 0 });
  db.exec(`CREATE TABLE sessions (id TEXT, source TEXT, chat_type TEXT);
    INSERT INTO sessions VALUES ('gateway', '${SENDER.platform}', 'dm')`);
  db.close();
  const turn = { ...SENDER, turn_id: 'gateway-1' };
  runSession(machine, 'gateway', [
    { ...turn, event: 'prompt', message: REMEMBERED.gatewayPrompt },
    { ...turn, event: 'reply', message: REMEMBERED.gatewayReply },
  ]);
}

export function useHermes(machine: Machine): void {
  machine.hiveMind(['install', 'hermes', '--no-mcp']);
  writeMemory(machine, REMEMBERED.hermesMemory, ERASED.retracted);
  // The skill is mirrored twice, so that it has a lineage.
  for (const steps of [ERASED.firstSkill, REMEMBERED.hermesSkill]) {
    machine.box.write(
      `${KEPT_HERMES_PROFILE}/skills/packing/SKILL.md`,
      `---\nname: packing\n---\n${steps}\n`,
    );
    runSession(machine, 'mirroring', [{ event: 'start' }]);
  }
  // This comes last, since a profile that has had a remote chat holds new entries for review.
  talkByGateway(machine);
}

/** The mirror spools a retraction for an entry that is gone. */
export function dropHermesEntry(machine: Machine): void {
  writeMemory(machine, REMEMBERED.hermesMemory);
  runSession(machine, 'mirroring', [{ event: 'start' }]);
}
