import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';

const POLL_MS = 200;

/** As much of Telegram's Bot API as a gateway needs to get messages and answer them. It stops when the test ends. */
export async function startTelegram() {
  const inbox = [];
  const sent: { chat: number; body: string }[] = [];
  const message = (id: number, chat: number) => ({
    message_id: id,
    date: Math.floor(Date.now() / 1000),
    chat: chat < 0 ? { id: chat, type: 'group', title: 'Friends' } : { id: chat, type: 'private' },
  });

  async function answer(method: string, body: string) {
    const { offset = 0, chat_id } = body.startsWith('{') ? JSON.parse(body) : {};
    if (method === 'getMe') return { id: 42, is_bot: true, first_name: 'Claw', username: 'claw_bot' };
    if (method === 'getWebhookInfo') return { url: '' };
    if (method === 'getUpdates') return sleep(POLL_MS).then(() => inbox.slice(Math.max(offset - 1, 0)));
    if (!/^(?:send|edit)\w*Message/.test(method)) return true;
    return message(1000 + sent.push({ chat: Number(chat_id), body }), Number(chat_id));
  }

  const server = createServer(async (request, response) => {
    const result = await answer(request.url.split('/').at(-1), await text(request));
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ ok: true, result }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    sent,
    /** A group's id is negative. */
    write(sender: number, chat: number, words: string): void {
      const id = inbox.length + 1;
      const from = { id: sender, is_bot: false, first_name: `User ${sender}` };
      const entities = words.startsWith('/')
        ? [{ type: 'bot_command', offset: 0, length: words.length }]
        : [];
      inbox.push({ update_id: id, message: { ...message(id, chat), from, text: words, entities } });
    },
  };
}
