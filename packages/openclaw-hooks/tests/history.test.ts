import { expect, it } from 'vitest';
import { contents, harvest } from '#testing/harvest';
import { box } from '#testing/isolate';
import { agentDatabase, answer, asked, MIXED_CALLS, toolCall } from './openclaw-kit';

function writeHistory(sessions, stateDir = '.openclaw') {
  const placed = sessions.map((session, index) => ({ id: `s${index}`, cwd: box.folder('shop'), ...session }));
  return box.write(`${stateDir}/agents/main/agent/openclaw-agent.sqlite`, agentDatabase(placed));
}

it("takes the owner's private turns, and nobody else's", () => {
  const exchange = (prompt) => [prompt, answer('Narwhal.')];
  writeHistory([
    {
      messages: [
        asked('Mine.'),
        answer('Yours.'),
        answer('A narwhal that nobody asked for.'),
        ...exchange(asked('A guest.', { senderIsOwner: false })),
        ...exchange({ role: 'user', content: 'Of unknown origin.' }),
        ...exchange(asked('In a group.', { transport: { channel: 'telegram', conversationRef: 'group' } })),
        ...exchange(asked('In an unknown chat.', { transport: { channel: 'slack' } })),
        ...exchange({ ...asked('From another session.'), provenance: { kind: 'inter_session' } }),
      ],
    },
    { key: 'agent:main:telegram:group:-5', messages: exchange(asked('Typed into its session.')) },
    { key: 'agent:main:dashboard:incognito-1', messages: exchange(asked('Incognito.')) },
  ]);
  expect(harvest()).toMatchObject({ added: 2, errors: 0 });
  expect(contents()).toEqual(['Mine.', 'Yours.']);
});

it('stores no reply for a failed run, and one prompt for a retried one', () => {
  const retried = { ...asked('Retried.'), idempotencyKey: 'one' };
  const failure = answer('Half an ans', 'error');
  writeHistory([{ messages: [asked('Failed.'), failure, retried, failure, retried, answer('At last.')] }]);
  harvest();
  expect(contents()).toEqual(['Failed.', 'Retried.', 'At last.']);
});

it('counts no call that was refused or failed', () => {
  writeHistory([
    { messages: [asked('Go.'), ...MIXED_CALLS, answer('Partly done.'), asked('Well?'), answer('No.')] },
  ]);
  harvest();
  expect(box.frames()[1]).toMatchObject({ files: ['cart.js'], commands: ['npm test'] });
  expect(box.frames()[3].files).toBeUndefined();
});

it('does not double the turns that a fork copied from its parent', () => {
  const shared = [asked('Before.'), answer('Shared.')];
  writeHistory([{ messages: shared }, { messages: [...shared, asked('After.'), answer('Forked.')] }]);
  harvest();
  expect(contents()).toEqual(['Before.', 'Shared.', 'After.', 'Forked.']);
});

it("reads compressed rows, and names the profile's gateway and the channel", () => {
  const messages = [
    asked('Test it.', { transport: { channel: 'webchat' } }),
    ...toolCall('exec', { command: 'npm test' }),
    answer('[[reply_to_current]] Green.'),
  ];
  harvest(writeHistory([{ compressed: true, messages }], '.openclaw-work'));
  const labels = { gateway: 'openclaw-work', channel: 'webchat' };
  expect(box.frames()).toMatchObject([
    { content: 'Test it.', project: box.path('shop'), labels },
    { content: 'Green.', commands: ['npm test'], labels },
  ]);
});
