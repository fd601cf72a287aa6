import { rmSync } from 'node:fs';
import { recordOccurrence } from '@hive-mind/core';
import { textFingerprint } from '@hive-mind/shim-core/internal';
import { describe, expect, it } from 'vitest';
import { contents, harvest } from '#testing/harvest';
import { jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';
import { openAsUser } from '#testing/memory';
import { connect } from '../packages/mcp-server/tests/kit';
import { session, shop } from '../packages/mesh/tests/kit';

const cli = (...args) => box.cli(args, { cwd: shop() });

const idOf = (words) => box.frames().find(({ content }) => content.includes(words)).id;

it("a chat's title goes with its first prompt, and a later export does not bring it back", () => {
  const chat = (...texts) =>
    box.write(
      'chat.jsonl',
      jsonLines(
        texts.map((text, n) => ({
          role: n % 2 ? 'assistant' : 'user',
          text,
          title: 'Walrus care',
          time: `2026-01-01T10:0${n}:00Z`,
        })),
      ),
    );
  harvest(chat('How do I feed a walrus?', 'With clams.'));
  cli('forget', idOf('feed'));
  harvest(chat('How do I feed a walrus?', 'With clams.', 'How many?', 'Thousands.'));
  expect([contents(), box.filesHolding('walrus')]).toEqual([['With clams.', 'How many?', 'Thousands.'], []]);
});

it("a chat's title stays out of a store that is rebuilt from an earlier export", () => {
  const said = (role, text) => ({ role, text, title: 'Walrus care' });
  harvest(
    box.write('chat.jsonl', jsonLines([said('user', 'How do I feed it?'), said('assistant', 'With clams.')])),
  );
  const exported = box.write('export.jsonl', cli('export').stdout);
  cli('forget', idOf('feed'));
  rmSync(`${box.dataDir}/global.mind`);
  cli('maintenance', '--repair');
  cli('import', exported);
  expect([contents(), box.filesHolding('Walrus')]).toEqual([['With clams.'], []]);
});

it('a turn with no id stays out once redaction has learnt the secret that it was forgotten for', () => {
  const content = 'My walrus db has POSTGRES_PASSWORD: supersecretpassword';
  const chat = box.write('chat.jsonl', jsonLines([{ role: 'user', text: content }]));
  harvest(chat);
  const [{ host, session_id }] = box.frames();
  // All that an earlier release left of the turn is a tombstone, and a hash of the text with its secret.
  const memory = openAsUser(box.dataDir);
  const store = memory.writable(memory.globalPath);
  store.exec("DELETE FROM occurrences; UPDATE frames SET id = 'aaaaaaaaaaaaaa'");
  recordOccurrence(
    store,
    textFingerprint({ source: host, scope: session_id, role: 'user', content }),
    'aaaaaaaaaaaaaa',
    null,
  );
  memory.close();
  cli('forget', '--match', 'walrus', '--yes');
  expect([harvest(chat).added, box.filesHolding('walrus')]).toEqual([0, []]);
});

it.each(['first', 'mid-turn'])(
  'a reply stays out if it arrives after the %s prompt is forgotten',
  async (which) => {
    const host = session();
    await host.prompt(which === 'first' ? 'About the walrus.' : 'Tidy the cart.');
    if (which !== 'first') await host.handle({ type: 'prompt', text: 'About the walrus.' });
    cli('forget', idOf('walrus'));
    await host.reply({ text: 'The walrus is fine.' });
    expect(box.filesHolding('walrus')).toEqual([]);
  },
);

it('a forgotten passage stays out when its document is renamed', () => {
  const text =
    '# Notes\n\n## Kiln\n\nThe kiln is fired on Thursdays.\n\n## Pets\n\nThe walrus lives behind the shed.\n';
  cli('harvest', box.write('shop/a.md', text));
  cli('forget', '--match', 'walrus', '--yes');
  cli('harvest', box.write('shop/b.md', text));
  expect([box.filesHolding('walrus'), contents().length]).toEqual([[], 2]);
});

describe("the user's new save", () => {
  const briefed = () => session().start();

  it('holds after a forget, while an import and an agent still bring nothing back', async () => {
    const [first] = cli('remember', 'Deploy on Tuesdays.', '--json').json.ids;
    const exported = box.write('old.jsonl', cli('export').stdout);
    cli('forget', first);
    expect(cli('import', exported, '--json').json.added).toBe(0);
    expect(await (await connect()).call('save_memory', { content: 'Deploy on Tuesdays.' })).toHaveProperty(
      'error',
    );
    for (const _ of [1, 2]) expect(cli('remember', 'Deploy on Tuesdays.').code).toBe(0);
    expect(contents()).toEqual(['Deploy on Tuesdays.']);
  });

  it.each([
    ['was forgotten since', ([first]) => cli('forget', first), 'Tuesdays'],
    ['was a correction itself', () => {}, 'Mondays'],
  ])('takes the place of a correction of a frame that %s', async (_, meanwhile, day) => {
    const ids = cli('remember', 'Deploy on Tuesdays.', '--json').json.ids;
    for (const next of ['Mondays', 'Fridays'])
      ids.push(...cli('correct', ids.at(-1), `Deploy on ${next}.`, '--json').json.ids);
    meanwhile(ids);
    cli('remember', `Deploy on ${day}.`);
    expect((await briefed()).match(/\w+days/g)).toEqual([day]);
  });

  it.each([[[]], [['important']]])(
    'becomes a rule in the place of a correction, after the saves %j',
    async (before) => {
      cli('remember', 'Deploy on Tuesdays.');
      cli('correct', idOf('Tuesdays'), 'Deploy on Mondays.');
      for (const importance of [...before, 'critical'])
        cli('remember', 'Deploy on Tuesdays.', '--importance', importance);
      expect(await briefed()).toMatch(/^(?!.*Mondays).*Standing rules.*\n.*Tuesdays/s);
    },
  );

  it('takes the place of a correction of it', async () => {
    cli('remember', 'Deploy on Tuesdays.');
    for (const _ of [1, 2]) {
      cli('correct', idOf('Tuesdays'), 'Deploy on Mondays.');
      expect(await briefed()).toMatch(/^(?!.*Tuesdays).*Mondays/s);
      cli('remember', 'Deploy on Tuesdays.');
      expect(await briefed()).toMatch(/^(?!.*Mondays).*Tuesdays/s);
    }
  });
});
