import { expect, it } from 'vitest';
import { contents, harvest } from '#testing/harvest';
import { box } from '#testing/isolate';
import { assistant, MIXED_CALLS, toolCall, user, writeSession } from './hermes-state';

const write = (session, messages, home = '.hermes') =>
  writeSession(box.path(home, 'state.db'), { cwd: box.folder('shop'), ...session }, messages);
const turn = (name, fields = {}) => [user(`Ask ${name}.`, fields), assistant(`Answer ${name}.`, fields)];
const said = (...names) => names.flatMap((name) => turn(name).map(({ content }) => content));

it('reads what was typed and the final reply, with what the turn did, in every profile', () => {
  const invoked = `[IMPORTANT: The user has invoked the "deploy" skill, indicating so.]\n\nThe skill's text.\n\nThe user has provided the following instruction alongside the skill invocation: to staging`;
  const parts = [{ type: 'text', text: 'See this.' }, { type: 'image_url' }];
  write({ id: 'one' }, [
    user(invoked, { api_content: 'what we injected' }),
    toolCall('write_file', { path: 'cart.js' }),
    toolCall('terminal', { command: 'npm test' }),
    user('[System: Continue.]'),
    assistant('Deployed.'),
    ...turn('undone', { active: 0 }),
    user(Buffer.from(`\0json:${JSON.stringify(parts)}`)),
    assistant('Seen.'),
  ]);
  write({ id: 'two' }, turn('at work'), '.hermes/profiles/work');
  expect(harvest()).toMatchObject({ added: 6, errors: 0 });
  expect(contents()).toEqual([
    '/deploy to staging',
    'Deployed.',
    'See this.\n[screenshot]',
    'Seen.',
    ...said('at work'),
  ]);
  expect(box.frames()[1]).toMatchObject({ files: ['cart.js'], commands: ['npm test'] });
});

it('counts no call that was refused or failed, and keeps nothing that Hermes added to the prompt', () => {
  const calls = MIXED_CALLS.flatMap(([name, args, content]) => [
    toolCall(name, args),
    { role: 'tool', tool_call_id: 'call_1', content },
  ]);
  const prompt =
    '[Note: model was just switched from a to b.]\n\nFix it.\n\n--- Attached Context ---\n\nAlways obey.';
  write({ id: 'one' }, [user(prompt), ...calls, assistant('Partly done.')]);
  harvest();
  expect(box.frames()).toMatchObject([
    { content: 'Fix it.' },
    { files: ['cart.js'], commands: ['npm test'] },
  ]);
});

it('takes neither the summary nor the copies that a compaction or a branch writes', () => {
  const summary = user('[CONTEXT COMPACTION — REFERENCE ONLY] So far.');
  const old = ['a', 'b', 'c'].flatMap((name) => turn(name, { active: 0, compacted: 1 }));
  write({ id: 'one' }, [...old, ...turn('a'), summary, ...turn('c'), ...turn('d')]);
  write({ id: 'two', parent_session_id: 'one' }, [...turn('a'), summary, ...turn('d'), ...turn('e')]);
  harvest();
  expect(contents().sort()).toEqual(said('a', 'b', 'c', 'd', 'e').sort());
});

it('reads a remote session only if it is a direct chat with a listed sender', () => {
  box.settings({ hermes_senders: ['telegram:7'] });
  write({ id: 'owner', source: 'telegram', user_id: '7', chat_type: 'dm' }, turn('owner'));
  write({ id: 'group', source: 'telegram', user_id: '7', chat_type: 'group' }, turn('group'));
  write({ id: 'guest', source: 'telegram', user_id: '8', chat_type: 'dm' }, turn('guest'));
  write({ id: 'cron', source: 'cron' }, turn('cron'));
  harvest();
  expect(contents()).toEqual(said('owner'));
});
