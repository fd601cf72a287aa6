import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { Sandbox } from '#testing/sandbox';
import { claudeCode } from '../../claude-code-hooks/tests/fixture';
import { OWNER_ONLY, openClaw, play, runOf } from './fixture';
import { answer, asked, MIXED_CALLS } from './openclaw-kit';

const SECRET = 'We decided that invoices are queued in zanzibar.';
const QUESTION = 'Where are invoices queued?';

let installation: Sandbox;
let commands: Record<string, string>;
beforeAll(() => {
  installation = new Sandbox();
  commands = install(installation, openClaw);
});
afterAll(() => installation.remove());

const session = (env = {}) =>
  new HostSession(box, openClaw, commands, box.folder('shop'), {
    env: { HIVE_MIND_DATA_DIR: box.dataDir, ...env },
  });
const remember = (folder = 'shop') => box.cli(['remember', SECRET], { cwd: box.folder(folder) });
const captured = () => box.frames().flatMap(({ host, content }) => (host === 'openclaw' ? [content] : []));

/** The hooks of one attempt at a run. */
function attempt(
  host,
  { run = {}, sender = { senderIsOwner: true }, last = answer('There.'), hasTools = true } = {},
) {
  const context = { ...runOf(host), runId: randomUUID(), ...run };
  return [
    { hook: 'before_prompt_build', event: { prompt: QUESTION }, context, toolContext: hasTools && sender },
    { hook: 'before_agent_run', event: { prompt: `Another plugin's text. ${QUESTION}`, ...sender }, context },
    { hook: 'agent_end', event: { success: true, messages: [asked(QUESTION), last] }, context },
  ];
}

it('counts no call that was refused or failed', () => {
  const host = session();
  const hooks = attempt(host);
  hooks[2].event.messages.splice(1, 0, ...MIXED_CALLS);
  host.fire(play(...hooks));
  expect(box.frames()[1]).toMatchObject({ files: ['cart.js'], commands: ['npm test'] });
});

const dispatch = (conversationId, isGroup) => ({
  hook: 'before_dispatch',
  event: { channel: 'telegram', isGroup },
  context: { conversationId },
});

it.each([
  ['a guest', { sender: { senderIsOwner: false } }],
  ['a sender that the host says nothing of', { sender: {} }],
  ["a group's session", { run: { sessionKey: 'agent:main:telegram:group:-5', channel: 'webchat' } }],
  ["a room's session", { run: { sessionKey: 'agent:main:slack:channel:c1' } }],
  ['a chat of unknown kind', { run: { chatId: '-5' } }],
  ['a heartbeat', { run: { trigger: 'heartbeat' } }],
  ['an incognito session', { run: { sessionKey: 'agent:main:dashboard:incognito-1' } }],
  ['a subagent', { run: { sessionKey: 'agent:main:subagent:1' } }],
  ['another session', { run: { inputProvenance: { kind: 'inter_session' } } }],
  ['a run with no session key', { run: { sessionKey: undefined } }],
])('neither injects nor captures for %s', (_, options) => {
  remember();
  const host = session();
  expect([host.fire(play(...attempt(host, options))), captured()]).toEqual(['', []]);
});

it.each([true, false])('goes by what dispatch said of a chat in the main session: isGroup %s', (isGroup) => {
  remember();
  const host = session();
  const injected = host.fire(play(dispatch('d7', isGroup), ...attempt(host, { run: { chatId: 'd7' } })));
  expect([injected.includes(SECRET), captured()]).toEqual(
    isGroup ? [false, []] : [true, [QUESTION, 'There.']],
  );
});

it('injects into each attempt of a run, and stores one prompt and one reply with gateway and channel', () => {
  remember();
  const host = session({ OPENCLAW_PROFILE: 'work', OPENCLAW_CLI: '1' });
  const run = { runId: 'same' };
  const injected = host.fire(
    play(...attempt(host, { run, last: answer('', 'error') }), ...attempt(host, { run })),
  );
  expect(injected.split(SECRET)).toHaveLength(3);
  const labels = { gateway: 'openclaw-work', channel: 'telegram' };
  expect(box.frames().slice(1)).toMatchObject([
    { content: QUESTION, labels },
    { content: 'There.', labels },
  ]);
});

it.each([answer('Half an ans', 'error'), answer('Half an ans', 'aborted'), answer('NO_REPLY')])(
  'stores no reply for a run that ends in $stopReason with no answer',
  (last) => {
    const host = session();
    host.fire(play(...attempt(host, { last })));
    expect(captured()).toEqual([QUESTION]);
  },
);

it("captures the owner's turn as typed, and injects nothing, when the host skips the phase with tools", () => {
  remember();
  const host = session();
  expect([host.fire(play(...attempt(host, { hasTools: false }))), captured()]).toEqual([
    '',
    [QUESTION, 'There.'],
  ]);
  expect(box.read('.hive-mind/logs/openclaw.log')).not.toContain('"injected":true');
});

it.each([
  ['agent:main:main', false],
  ['agent:main:telegram:direct:1001', true],
])('on a backend that keeps injected text, captures in %s and injects: %s', (sessionKey, injects) => {
  remember();
  const host = session();
  const injected = host.fire(play(...attempt(host, { run: { sessionKey, modelProviderId: 'claude-cli' } })));
  expect([injected.includes(SECRET), captured()]).toEqual([injects, [QUESTION, 'There.']]);
});

const withTelegram = (settings, rest = {}) => ({
  ...OWNER_ONLY,
  channels: { telegram: { ...OWNER_ONLY.channels.telegram, ...settings } },
  ...rest,
});
const withGuest = (rest = {}) => withTelegram({ allowFrom: ['1001', '2002'] }, rest);
const APART = { session: { dmScope: 'per-channel-peer' } };
const inTerminal = (sessionKey) => ({ sessionKey, channel: undefined, messageProvider: undefined });
const inChat = (key) => ({ sessionKey: `agent:main:${key}` });
const linking = (...ids) => withGuest({ session: { ...APART.session, identityLinks: { Me: ids } } });

it.each([
  ['a guest is allowed', withGuest(), {}, false],
  ['a guest is allowed, from a terminal', withGuest(), inTerminal('agent:main:main'), false],
  ['a guest is allowed, in a thread', withGuest(), inChat('main:thread:7'), false],
  ['anyone may write', withTelegram({ dmPolicy: 'open' }), {}, false],
  ['anyone may be paired', withTelegram({ dmPolicy: undefined }), {}, false],
  ['a second account is open', withTelegram({ accounts: { b: { allowFrom: ['*'] } } }), {}, false],
  ['another channel is open', { ...OWNER_ONLY, channels: { ...OWNER_ONLY.channels, irc: {} } }, {}, false],
  ['a group shares it', withTelegram({}, { bindings: [{ session: { groupScope: 'main' } }] }), {}, false],
  [
    'a binding lets chats in',
    withGuest({ ...APART, bindings: [{ session: { dmScope: 'main' } }] }),
    {},
    false,
  ],
  ['the channel is not in the config', {}, {}, false],
  ['the host gives no config', undefined, inTerminal('agent:main:tui'), false],
  ['a team signs in', { gateway: { auth: { mode: 'trusted-proxy' } } }, inTerminal('agent:main:tui'), false],
  ["it is a guest's chat", withGuest(APART), inTerminal('agent:main:telegram:direct:2002'), false],
  [
    'a guest is linked to the owner',
    linking('telegram:1001', 'telegram:2002'),
    inChat('telegram:direct:me'),
    false,
  ],
  ['only the owner is linked', linking('telegram:1001'), inChat('telegram:direct:me'), true],
  ['each chat has its own', withGuest(APART), inChat('telegram:direct:1001'), true],
  ['each chat has its own, from a terminal', withGuest(APART), inTerminal('agent:main:main'), true],
  ['no chat leads to it', withGuest(), inTerminal('agent:main:tui'), true],
  ['there is no channel', {}, inTerminal('agent:main:main'), true],
])(
  "captures the owner's turn, and injects only if nobody else can reach the session: %s",
  (_, gateway, run, injects) => {
    remember();
    const host = session();
    const injected = host.fire(play(...attempt(host, { run }).map((step) => ({ ...step, gateway }))));
    expect([injected.includes(SECRET), captured()]).toEqual([injects, [QUESTION, 'There.']]);
  },
);

it('injects nothing once a guest has been seen in the session, whatever the config says', () => {
  remember();
  const host = session();
  const guest = attempt(host, {
    run: { senderId: '2002', chatId: '2002' },
    sender: { senderIsOwner: false },
  });
  expect(host.fire(play(...guest, ...attempt(host)))).toBe('');
});

it('briefs on every turn, since the host drops what was injected', () => {
  remember();
  const host = session();
  expect([host.turn('hi', 'Hello.'), host.prompt('go on')]).toEqual(
    Array(2).fill(expect.stringContaining(SECRET)),
  );
});

it('recalls what bears on a prompt each time, and is otherwise silent', () => {
  remember();
  box.settings({ briefing_bytes: 0 });
  const host = session();
  const recalled = [QUESTION, 'Why is the Docker image so large?', QUESTION].map((prompt) =>
    host.prompt(prompt),
  );
  expect(recalled).toEqual([expect.stringContaining(SECRET), '', expect.stringContaining(SECRET)]);
});

it("brings back a session's own turns after /new, which keeps its id", () => {
  const host = session();
  host.turn(SECRET, 'Noted.');
  expect(host.prompt(QUESTION)).toBe('');
  host.fire(play({ hook: 'before_reset', event: { reason: 'new' }, context: runOf(host) }));
  expect(host.prompt(QUESTION)).toContain(SECRET);
});

it('reaches another project only once the user has opted in', () => {
  remember('billing');
  box.settings({ recall_all_projects: ['codex'] });
  expect(session().prompt(QUESTION)).toBe('');
  box.settings({ recall_all_projects: ['openclaw'] });
  expect(session().prompt(QUESTION)).toContain(SECRET);
});

it('throws nothing and returns nothing, whatever a hook is given', () => {
  const hooks = [
    'before_dispatch',
    'before_prompt_build',
    'before_agent_run',
    'agent_end',
    'before_compaction',
  ];
  const steps = hooks.flatMap((hook) =>
    [null, 7, { prompt: {}, messages: [null], sessionId: [] }].map((junk) => ({
      hook,
      event: junk,
      context: junk,
      toolContext: {},
    })),
  );
  expect([session().fire(play(...steps)), captured()]).toEqual(['', []]);
});

it("makes a backend's hooks stand down, and keeps its copy from harvest", () => {
  remember();
  const env = { OPENCLAW_CLI: '1' };
  const backend = new HostSession(box, claudeCode, install(box, claudeCode), box.folder('shop'), { env });
  expect(backend.start() + backend.turn(`Narwhal. ${QUESTION}`, 'A narwhal.')).toBe('');
  expect(box.cli(['harvest', '--json']).json).toMatchObject({ added: 0, skipped: 2 });
  expect(box.filesHolding('narwhal')).toEqual([]);
});

it('fails verify once the user has switched our entry off, and still removes it', () => {
  const hooks = (command) =>
    box.command('openclaw-hooks', [command], { env: { OPENCLAW_STATE_DIR: box.folder('second') } });
  box.write('second/openclaw.json', '{ gateway: {} }');
  hooks('install');
  box.write(
    'second/openclaw.json',
    box.read('second/openclaw.json').replace(/("enabled": ?)true/, '$1false'),
  );
  expect([hooks('verify').code, hooks('uninstall').code, box.read('second/openclaw.json')]).toEqual([
    1,
    0,
    '{ gateway: {} }',
  ]);
});
