import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, vi } from 'vitest';

/** Enough of IRC for Hermes's gateway, which speaks it with no extra package. It stops when the test ends. */
export async function startIrcServer() {
  const lines: string[] = [];
  let bot: Socket | undefined;
  const server = createServer((socket) => {
    bot = socket;
    createInterface({ input: socket })
      .on('error', () => {})
      .on('line', (line) => {
        lines.push(line);
        if (line.startsWith('USER')) socket.write(':mock 001 bot :Welcome\r\n');
      });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    bot?.destroy();
    server.close();
  });
  return {
    env: {
      IRC_SERVER: '127.0.0.1',
      IRC_PORT: String(server.address().port),
      IRC_USE_TLS: 'false',
      IRC_NICKNAME: 'bot',
      IRC_CHANNEL: '#room',
    },
    say: (sender, target, text) => bot.write(`:${sender}!user@mock PRIVMSG ${target} :${text}\r\n`),
    heard: (text) => vi.waitFor(() => expect(lines.join('\n')).toContain(text), { timeout: 60_000 }),
  };
}
