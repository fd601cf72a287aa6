import { openDatabase } from '@hive-mind/core';
import { jsonLines } from '../../testing/host-session.js';
import type { Machine } from './machine.js';
import { REMEMBERED } from './texts.js';

function harvestChats(machine: Machine): void {
  const time = new Date().toISOString();
  const chat_messages = [
    { uuid: 'glaze-1', sender: 'human', text: REMEMBERED.chatPrompt, created_at: time },
    { uuid: 'glaze-2', sender: 'assistant', text: REMEMBERED.chatReply, created_at: time },
  ];
  const chats = JSON.stringify([{ uuid: 'glaze', name: 'Glazes', chat_messages }]);
  machine.hiveMind(['harvest', machine.box.write('Downloads/conversations.json', chats)]);

  const said = { session: 'couriers', cwd: machine.cwd, time };
  const lines = jsonLines([
    { ...said, role: 'user', text: REMEMBERED.linesPrompt },
    { ...said, role: 'assistant', text: REMEMBERED.linesReply },
  ]);
  machine.hiveMind(['harvest', machine.box.write('Downloads/couriers.jsonl', lines)]);
}

/** An observation that is no decision gets the `routine` label. */
function harvestClaudeMem(machine: Machine): void {
  const path = machine.box.write('.claude-mem/claude-mem.db', '');
  const db = openDatabase(path, { readOnly: false, timeout: 0 });
  db.exec(`CREATE TABLE sdk_sessions (content_session_id TEXT, memory_session_id TEXT, project TEXT);
    INSERT INTO sdk_sessions VALUES ('observed', 'observer', 'shop');
    CREATE TABLE observations (memory_session_id TEXT, project TEXT, type TEXT, title TEXT, created_at TEXT)`);
  db.prepare("INSERT INTO observations VALUES ('observer', 'shop', 'discovery', ?, ?)").run(
    REMEMBERED.routine,
    new Date().toISOString(),
  );
  db.close();
  machine.hiveMind(['harvest', path]);
}

/** Brings in what no hook saw. */
export function harvest(machine: Machine): void {
  machine.transcript('unseen', {
    prompt: REMEMBERED.unseenPrompt,
    midTurnPrompt: REMEMBERED.unseenMidTurnPrompt,
    reply: REMEMBERED.unseenReply,
  });
  machine.hiveMind(['harvest', '--source', 'claude-code']);
  machine.hiveMind(['harvest', machine.box.write('shop/runbook.md', `# Runbook\n\n${REMEMBERED.passage}\n`)]);
  harvestChats(machine);
  harvestClaudeMem(machine);
}
