import { appendFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { harvest } from '#testing/harvest';
import { HostSession, install, jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';
import { codex } from './fixture';

describe.each([
  ['live', true],
  ['by harvest', false],
])('%s', (_, live) => {
  function begin() {
    const cwd = box.repo('shop');
    const path = box.write('.codex/sessions/2026/01/01/rollout-s.jsonl', '');
    const hooks = live ? new HostSession(box, codex, install(box, codex), cwd) : undefined;
    const add = (payload, type = 'event_msg') =>
      appendFileSync(path, jsonLines([{ timestamp: new Date().toISOString(), type, payload }]));
    let serial = 0;
    add({ id: 's', cwd }, 'session_meta');
    return {
      add,
      call(name, input, output) {
        const call_id = `call-${++serial}`;
        add({ type: 'function_call', name, arguments: JSON.stringify(input), call_id }, 'response_item');
        add({ type: 'function_call_output', call_id, output }, 'response_item');
      },
      turn(prompt, reply, work = () => {}) {
        const turn_id = `turn-${++serial}`;
        const fire = (fields) =>
          hooks?.fire([{ session_id: 's', cwd, transcript_path: path, turn_id, ...fields }]);
        add({ type: 'task_started', turn_id });
        fire({ hook_event_name: 'UserPromptSubmit', prompt });
        add({ type: 'user_message', message: prompt });
        work();
        add({ type: 'agent_message', message: reply });
        fire({ hook_event_name: 'Stop', last_assistant_message: reply });
        add({ type: 'task_complete', turn_id });
      },
      stored() {
        expect(harvest().added > 0).toBe(!live);
        return box
          .frames()
          .map(({ undone, kind, content }) => `${undone ? 'undone ' : ''}${kind}: ${content}`);
      },
    };
  }

  it('keeps only the typed words, and only the reply', () => {
    const { turn, stored } = begin();
    const context = '# Context from my IDE setup:\n\n## Active selection of the file:\nconst a = 1;\n';
    turn(
      `${context}## My request for Codex:\nwhy is it slow`,
      'A loop.\n\n::git-stage{cwd="/shop"}\n::git-commit{cwd="/shop"}',
    );
    turn('What is "## My request for Codex:" for?', 'Context.');
    expect(stored()).toEqual([
      'prompt: why is it slow',
      'reply: A loop.',
      'prompt: What is "## My request for Codex:" for?',
      'reply: Context.',
    ]);
  });

  it('marks the turns that were rolled back', () => {
    const { add, turn, stored } = begin();
    turn('Which database?', 'Any.');
    turn('Use Cassandra.', 'Yes.', () => add({ type: 'agent_reasoning', text: 'x'.repeat(300_000) }));
    turn('Add a keyspace.', 'Added.');
    add({ type: 'thread_rolled_back', num_turns: 2 });
    turn('Use Postgres.', 'Fine.');
    expect(stored().map((line) => Number(line.startsWith('undone')))).toEqual([0, 0, 1, 1, 1, 1, 0, 0]);
  });

  it('keeps a goal, an approved plan, a polled failure and a commit, and no failed edit', () => {
    const { add, call, turn, stored } = begin();
    const propose = (text) => () => add({ type: 'item_completed', item: { type: 'Plan', text } });
    add({ type: 'thread_goal_updated', goal: { objective: 'tidy the cart', createdAt: 1 } });
    turn('Plan it.', 'One way.', propose('Use floats.'));
    turn('No.', 'Another.', propose('Use cents.'));
    turn('Implement the plan.', 'Done.', () => {
      call('shell', { command: ['apply_patch', '*** Add File: cart.js'] }, 'apply_patch verification failed');
      call('exec_command', { cmd: 'make' }, 'Process running with session ID 7\nOutput:\n');
      call('write_stdin', { session_id: 7 }, 'Process exited with code 2\nOutput:\nmake: *** Error 1\n');
      call(
        'exec_command',
        { cmd: 'git commit -m Tidy' },
        'Process exited with code 0\nOutput:\n[main 1a2b3c4] Tidy\n',
      );
    });
    expect(
      stored()
        .filter((line) => !/^(?:reply|prompt: [A-Z])/.test(line))
        .sort(),
    ).toEqual([
      'commit: 1a2b3c4 Tidy',
      'failure: Failed: make\nmake: *** Error 1',
      'plan: Use cents.',
      'prompt: /goal tidy the cart',
    ]);
    expect(box.frames().flatMap(({ files = [] }) => files)).toEqual([]);
  });
});
