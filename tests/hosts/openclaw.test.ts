import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { runProcess } from '@hive-mind/shim-core/internal';
import { describe, expect, it, vi } from 'vitest';
import { box } from '#testing/isolate';
import { claudeCode, drive, hookLog, putOnPath } from './drivers';
import { startModel } from './mock-model';
import {
  GROUP,
  GROUP_IN_MAIN_SESSION,
  GUEST,
  OPENCLAW_NODE,
  OWNER,
  OWNER_IN_MAIN_SESSION,
  openClaw,
  setUpOpenClaw,
  startGateway,
} from './openclaw-gateway';

const DECISION = 'We decided that invoices are queued in zanzibar.';
const FENCE = '[hive-mind memory begins]';
const harvest = () => box.cli(['harvest', '--json']).json;
const ours = () => box.frames().filter(({ host }) => host === 'openclaw');
const contents = () => ours().map(({ content }) => content);
const logged = (event) => hookLog('openclaw').filter((line) => line.event === event);
/** OpenClaw does not wait for `agent_end` before it answers. */
const handled = (event, count) => vi.waitFor(() => expect(logged(event)).toHaveLength(count), 10_000);

/** Does what `status` advises. */
function keepChatsApart() {
  const config = box
    .read('.openclaw/openclaw.json')
    .replace('"groupScope": "main"', '"groupScope": "per-group"');
  box.write('.openclaw/openclaw.json', config.replace('{', '{ session: { dmScope: "per-channel-peer" },'));
}

/** Installs in both hosts, and makes a decision in the real Claude Code. */
async function setUp(models?: string[]) {
  const model = await startModel();
  const shop = box.repo('shop');
  const telegram = await setUpOpenClaw(model, shop, models);
  putOnPath(claudeCode);
  for (const host of ['claude-code', 'openclaw']) {
    const { code, stderr } = box.command(`${host}-hooks`, ['install']);
    expect(code, stderr).toBe(0);
  }
  await drive(claudeCode, model, shop, claudeCode.ask(DECISION), [{ say: 'Noted.' }]);
  return { model, shop, telegram };
}

describe.skipIf(!OPENCLAW_NODE)('the real OpenClaw (set HIVE_MIND_OPENCLAW_NODE to a Node 24)', () => {
  it('captures a turn from the command line, which receives a decision made in Claude Code', async () => {
    const { model, shop } = await setUp();
    const shared = await drive(openClaw, model, shop, openClaw.ask('<private>Hello.</private>'), [
      { say: 'Hi.' },
    ]);
    expect(shared.request).not.toContain(FENCE);
    keepChatsApart();
    const script = [...openClaw.work(shop), { say: 'The cart is ready.' }];
    const { request } = await drive(openClaw, model, shop, openClaw.ask('Write the cart.'), script);
    expect(request).toContain(DECISION);

    const [prompt, reply, ...rest] = ours();
    expect(prompt).toMatchObject({
      content: 'Write the cart.',
      labels: { gateway: 'openclaw', channel: 'cli' },
    });
    expect(reply).toMatchObject({
      parent: prompt.id,
      content: 'The cart is ready.',
      files: ['cart.js'],
      commands: ['echo tests passed'],
    });
    expect([rest, harvest()]).toMatchObject([[], { added: 0, duplicates: 4, errors: 0 }]);
  });

  it("stops a command and an edit that a rule blocks, at a terminal and in the owner's chat", async () => {
    const { model, shop, telegram } = await setUp();
    box.write('shop/prices.js', 'old\n');
    for (const rule of [
      ['Leave the ledger alone.', '--command', 'touch ledger'],
      ['The cart is generated.', '--path', 'cart.js'],
      ['Prices come from the shop.', '--path', 'prices.js'],
    ])
      expect(
        box.command('hive-mind', ['rules', 'add', ...rule, '--block', '--yes'], { cwd: shop }).code,
      ).toBe(0);

    const script = (allowed) => [
      { tool: 'exec', input: { command: 'cd . && CI=1 touch ledger' } },
      openClaw.work(shop)[0],
      { tool: 'edit', input: { path: 'prices.js', edits: [{ oldText: 'old', newText: 'new' }] } },
      {
        tool: 'apply_patch',
        input: { input: '*** Begin Patch\n*** Add File: cart.js\n+0\n*** End Patch\n' },
      },
      { tool: 'exec', input: { command: `echo touch ledger > ${allowed}` } },
      { say: `Done in the ${allowed}.` },
    ];
    function expectStopped(allowed) {
      const made = ['ledger', 'cart.js', allowed].filter((name) => existsSync(join(shop, name)));
      expect([made, box.read('shop/prices.js')]).toEqual([[allowed], 'old\n']);
      // The briefing has the rules too, so only the result of the call counts.
      const results = model.requests
        .slice(1)
        .map((request) => JSON.parse(request).messages.findLast(({ role }) => role === 'tool').content);
      expect(results).toEqual([
        expect.stringMatching(/hive-mind stopped this action.*Leave the ledger alone/s),
        expect.stringMatching(/hive-mind stopped this action.*The cart is generated/s),
        expect.stringMatching(/hive-mind stopped this action.*Prices come from the shop/s),
        expect.stringMatching(/hive-mind stopped this action.*The cart is generated/s),
        expect.not.stringContaining('hive-mind stopped'),
      ]);
    }

    // A session that others can reach is told no rule, so nothing is stopped there.
    await drive(openClaw, model, shop, openClaw.ask('Begin.'), [script('')[0], { say: 'Begun.' }]);
    expect([existsSync(join(shop, 'ledger')), model.requests.join().includes('ledger alone')]).toEqual([
      true,
      false,
    ]);
    rmSync(join(shop, 'ledger'));
    keepChatsApart();

    await drive(openClaw, model, shop, openClaw.ask('Get on with it.'), script('terminal'));
    expectStopped('terminal');
    const { send, stop } = await startGateway(model, telegram);
    await send(OWNER, OWNER, 'Get on with it.', script('chat'));
    expectStopped('chat');
    await handled('reply', 3);
    await stop();

    const replies = ours().filter(({ kind }) => kind === 'reply');
    expect(replies.map(({ files = [], commands }) => [files, commands])).toEqual([
      [[], ['cd . && CI=1 touch ledger']],
      [[], ['echo touch ledger > terminal']],
      [[], ['echo touch ledger > chat']],
    ]);
    expect(hookLog('openclaw').filter(({ level }) => level > 30)).toEqual([]);
  });

  it('stores one turn for a run that fell back to another model, and no reply for one that failed', async () => {
    const { model, shop, telegram } = await setUp(['broken/first', 'mock/first']);
    keepChatsApart();
    const { send, stop } = await startGateway(model, telegram);
    expect(await send(OWNER, OWNER, 'Try twice.', [{ say: 'The second worked.' }])).toContain(DECISION);
    await handled('reply', 1);

    const viaGateway = ['agent', '--agent', 'main', '--message'];
    const { request } = await drive(
      openClaw,
      model,
      shop,
      [...viaGateway, 'From a terminal.'],
      [{ say: 'Heard.' }],
    );
    expect(request).toContain(DECISION);
    const failing = [...viaGateway, 'Try once.', '--model', 'broken/first'];
    await runProcess(join(box.bin, openClaw.program), failing, { env: box.env, timeoutMs: 120_000 });
    await stop();

    expect(contents()).toEqual([
      'Try twice.',
      'The second worked.',
      'From a terminal.',
      'Heard.',
      'Try once.',
    ]);
    expect(harvest()).toMatchObject({ added: 0, duplicates: 7, errors: 0 });
  });

  it("keeps the owner's memory to the owner's Telegram chat, and answers whatever the CLI does", async () => {
    const { model, telegram } = await setUp();
    const { send, stop } = await startGateway(model, telegram);

    expect(await send(OWNER, OWNER, 'Where are invoices queued?', [{ say: 'In the queue.' }])).toContain(
      DECISION,
    );
    const inMain = [OWNER_IN_MAIN_SESSION, OWNER_IN_MAIN_SESSION];
    expect(await send(...inMain, 'And where are receipts?', [{ say: 'On the shelf.' }])).not.toContain(FENCE);
    for (const [sender, chat] of [
      [GUEST, GUEST],
      [GUEST, GROUP],
      [OWNER, GROUP],
      [OWNER, GROUP_IN_MAIN_SESSION],
    ]) {
      const script = [{ say: `No narwhal for ${sender} in ${chat}.` }];
      const request = await send(sender, chat, 'Narwhal, where are invoices queued?', script);
      expect(request).toContain('Narwhal');
      expect(request).not.toMatch(/zanzibar|hive-mind memory/);
      // Which shows that the guest and one group do share the main session.
      expect(request.includes('On the shelf.')).toBe(chat !== GROUP);
    }

    // It goes out as several messages, and is compressed in the history.
    const long = `${'One more line of a long answer.\n'.repeat(400)}That is all.`;
    const again = await send(OWNER, OWNER, 'Tell me more.', [{ say: long }], 'That is all.');
    expect(again.split(FENCE)).toHaveLength(2);
    await handled('reply', 3);
    const expected = [
      'Where are invoices queued?',
      'In the queue.',
      'And where are receipts?',
      'On the shelf.',
      'Tell me more.',
      long,
    ];
    expect(contents()).toEqual(expected);
    expect(ours()[0].labels).toEqual({ gateway: 'openclaw', channel: 'telegram' });

    await send(OWNER, OWNER, '/compact', [], 'ompact');
    await handled('compact', 1);

    // After a timeout the CLI is left alone for a while, so the hang comes last.
    const cli = join(box.dataDir, 'bin', 'hive-mind-hook');
    const sound = readFileSync(cli);
    for (const [fault, script] of [['missing'], ['crashing', 'kill -9 $$'], ['hanging', 'exec sleep 600']]) {
      if (script) box.write(cli, `#!/bin/sh\n${script}\n`, 0o700);
      else rmSync(cli);
      // The child that is running would go on answering, until the build seems to have changed.
      const pointer = join(box.dataDir, 'runtime', 'openclaw', 'current');
      box.write(pointer, `${box.read(pointer)}\n`);
      const turn = [`The CLI is ${fault}.`, `Answered although it is ${fault}.`];
      await send(OWNER, OWNER, turn[0], [{ say: turn[1] }]);
      expected.push(...turn);
      await handled('reply', expected.length / 2);
      expect(logged('prompt').at(-1).level).toBe(50);
      expect(logged('prompt').at(-1).ms).toBeLessThan(4000);
    }
    box.write(cli, sound);
    await stop();

    expect(contents()).toEqual(expected);
    expect(harvest()).toMatchObject({ added: 0, duplicates: expected.length + 2, errors: 0 });
    expect(box.filesHolding('narwhal')).toEqual([]);
  });

  it('stores one copy of a turn that the real Claude Code ran as its backend, and tells a guest nothing', async () => {
    const { model, telegram } = await setUp(['claude-cli/claude-sonnet-5']);
    // OpenClaw takes the provider's variables out of its backend's environment.
    const settings = JSON.parse(box.read('.claude/settings.json'));
    box.write('.claude/settings.json', JSON.stringify({ ...settings, env: claudeCode.env(model) }));
    const { send, stop } = await startGateway(model, telegram);

    const question = 'Where are invoices queued?';
    const alone = await send(OWNER, OWNER, question, [{ say: 'In the queue.' }]);
    expect([alone.includes(DECISION), alone.split(FENCE).length]).toEqual([true, 2]);
    // The guest resumes the backend's session, with all that the owner's turn put in it.
    await send(OWNER_IN_MAIN_SESSION, OWNER_IN_MAIN_SESSION, question, [{ say: 'I cannot say.' }]);
    const toGuest = await send(GUEST, GUEST, `Narwhal. ${question}`, [{ say: 'No narwhal.' }]);
    expect([toGuest.includes('I cannot say.'), toGuest.includes('zanzibar')]).toEqual([true, false]);
    await handled('reply', 2);
    await stop();

    expect(hookLog('claude-code').filter(({ event }) => event === 'prompt')).toHaveLength(4);
    expect(harvest()).toMatchObject({ added: 0, skipped: 6, errors: 0 });
    expect(box.frames().map(({ content }) => content)).toEqual([
      DECISION,
      'Noted.',
      question,
      'In the queue.',
      question,
      'I cannot say.',
    ]);
  });
});
