import { HOST_PROFILES } from '@hive-mind/cli';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished } from 'vitest';
import { box } from '#testing/isolate';
import { folderAt } from '#testing/memory';
import { createServer } from '../src/server';

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** The SDK's own client, on a server in this process. */
export async function connect({ folder = 'shop', roots = undefined, name = 'test', ...options } = {}) {
  const capabilities = roots ? { roots: { listChanged: true } } : {};
  const client = new Client({ name, version: '1' }, { capabilities });
  if (roots) client.setRequestHandler(ListRootsRequestSchema, roots);
  const [near, far] = InMemoryTransport.createLinkedPair();
  const defaults = { ...folderAt(box.dataDir), cwd: box.folder(folder), version: '1', tools: 'all' };
  await createServer({ ...defaults, hosts: HOST_PROFILES, ...options }).connect(far);
  await client.connect(near);
  onTestFinished(() => client.close());
  return {
    client,
    async call(name, args = {}) {
      const { isError, content } = await client.callTool({ name, arguments: args });
      return isError ? { error: content[0].text } : parsed(content[0].text);
    },
    read: async (path) =>
      JSON.parse((await client.readResource({ uri: `memory://${path}` })).contents[0].text),
  };
}

export const refusal = (about) => ({ error: expect.stringContaining(about) });
