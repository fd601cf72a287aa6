// One request to an MCP server, as the lines that go to its stdin and come from its stdout.
import { VERSION } from '@hive-mind/kit';
import { asRecord, type JsonObject, parseObject } from '@hive-mind/shim-core/internal';

const GREETING = [
  {
    id: 'hello',
    method: 'initialize',
    params: {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 'verify', version: VERSION },
    },
  },
  { method: 'notifications/initialized' },
];

export const requestLines = (method: string, params?: object): string =>
  [...GREETING, { id: 'request', method, params }]
    .map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
    .join('');

export function resultIn(stdout: string): JsonObject {
  const messages = stdout.split('\n').map(parseObject);
  return asRecord(messages.find((message) => message?.id === 'request')?.result);
}
