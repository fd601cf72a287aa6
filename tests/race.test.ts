import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, it } from 'vitest';
import { HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { IS_WINDOWS } from '#testing/sandbox';
import { claudeCode } from '../packages/claude-code-hooks/tests/fixture';
import { seededRandom } from '../scripts/bench/random';

const HOOKS = 200;
const AT_ONCE = 25;

it.skipIf(IS_WINDOWS)(
  'stores every turn whose hook finished exactly once, among 200 racing hooks of which some are killed',
  async () => {
    const commands = install(box, claudeCode);
    const random = seededRandom(7);
    const jobs = Array.from({ length: HOOKS }, (_, index) => {
      const session = new HostSession(box, claudeCode, commands, box.folder(`project-${index % 3}`));
      const text = `Message ${index}.`;
      const turn = Object.assign(session.begin(text), { reply: text });
      const [payload] = index % 4 === 0 ? claudeCode.prompt(session, turn) : claudeCode.reply(session, turn);
      return { text, payload, killAt: random() < 0.3 ? random() : undefined };
    });

    const finished: string[] = [];
    // Kills are spread over how long a hook has been taking, so they land in every phase on any machine.
    let typicalMs = 100;
    async function worker() {
      for (let job = jobs.pop(); job; job = jobs.pop()) {
        const started = Date.now();
        const child = spawn(commands[job.payload.hook_event_name], {
          shell: true,
          env: box.env,
          detached: true,
        });
        child.stdin.on('error', () => {}).end(JSON.stringify(job.payload));
        const timer =
          job.killAt && setTimeout(() => process.kill(-child.pid, 'SIGKILL'), job.killAt * typicalMs);
        const [code] = await once(child, 'exit');
        clearTimeout(timer);
        if (code === null) continue;
        expect(code).toBe(0);
        finished.push(job.text);
        typicalMs = Date.now() - started;
      }
    }
    await Promise.all(Array.from({ length: AT_ONCE }, worker));

    const stored = box.frames().map((frame) => frame.content);
    expect(finished.length).toBeGreaterThan(HOOKS / 2);
    expect(finished.length).toBeLessThan(HOOKS);
    expect(new Set(stored).size).toBe(stored.length);
    expect(finished.filter((text) => !stored.includes(text))).toEqual([]);
    expect(box.cli(['maintenance', '--check', '--json']).json).toMatchObject({ ok: true, damage: [] });
    expect(box.cli(['status', '--json']).json.hosts[0].errors).toEqual([]);
  },
  180_000,
);
