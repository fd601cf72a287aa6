import { once } from 'node:events';
import { createServer } from 'node:http';
import { networkInterfaces } from 'node:os';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { onTestFinished } from 'vitest';

/** What the model does next: call a tool, or answer. */
export type Step = { tool: string; input: unknown; namespace?: string } | { say: string; afterMs?: number };

const events = (list) =>
  list.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');

let serial = 0;

function anthropic(step: Step): string {
  const isCall = 'tool' in step;
  const usage = { input_tokens: 100, output_tokens: 10 };
  return events([
    {
      type: 'message_start',
      message: {
        id: `msg_${++serial}`,
        type: 'message',
        role: 'assistant',
        model: 'mock',
        content: [],
        usage,
      },
    },
    {
      type: 'content_block_start',
      index: 0,
      content_block: isCall
        ? { type: 'tool_use', id: `toolu_${serial}`, name: step.tool, input: {} }
        : { type: 'text', text: '' },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: isCall
        ? { type: 'input_json_delta', partial_json: JSON.stringify(step.input) }
        : { type: 'text_delta', text: step.say },
    },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: isCall ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ]);
}

function openai(step: Step): string {
  const id = `item_${++serial}`;
  let item: object = {
    type: 'message',
    id,
    role: 'assistant',
    phase: 'final_answer',
    content: [{ type: 'output_text', text: step.say }],
  };
  if ('tool' in step) {
    const input =
      typeof step.input === 'string'
        ? { type: 'custom_tool_call', input: step.input }
        : { type: 'function_call', arguments: JSON.stringify(step.input) };
    item = { ...input, name: step.tool, namespace: step.namespace, call_id: id };
  }
  return events([
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    {
      type: 'response.completed',
      response: { id, usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 } },
    },
  ]);
}

function google(step: Step): string {
  // In two chunks, as a real reply comes: Gemini CLI garbles those in its hook's payload.
  const parts =
    'tool' in step
      ? [{ text: 'Working on it.' }, { functionCall: { name: step.tool, args: step.input } }]
      : [{ text: step.say.slice(0, 2) }, { text: step.say.slice(2) }];
  const chunks = parts.map((part, index) => ({
    candidates: [{ content: { role: 'model', parts: [part] }, finishReason: index ? 'STOP' : undefined }],
  }));
  return chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('');
}

function chatCompletions(step: Step): string {
  const call = 'tool' in step && {
    index: 0,
    id: `call_${++serial}`,
    type: 'function',
    function: { name: step.tool, arguments: JSON.stringify(step.input) },
  };
  const choices = [
    {
      delta: call ? { role: 'assistant', tool_calls: [call] } : { role: 'assistant', content: step.say },
      finish_reason: null,
    },
    { delta: {}, finish_reason: call ? 'tool_calls' : 'stop' },
  ];
  const chunks = choices.map((choice) =>
    JSON.stringify({
      id: 'chat',
      object: 'chat.completion.chunk',
      model: 'mock',
      choices: [{ index: 0, ...choice }],
    }),
  );
  return [...chunks, '[DONE]'].map((chunk) => `data: ${chunk}\n\n`).join('');
}

const PROTOCOLS: [path: RegExp, answer: (step: Step) => string][] = [
  [/^\/v1\/messages(?:\?|$)/, anthropic],
  [/^\/v1\/responses/, openai],
  [/^\/v1\/chat\/completions/, chatCompletions],
  [/:streamGenerateContent/, google],
];

/** A model that follows a script, and keeps every request. It stops when the test ends. */
export async function startModel({ thinkingMs = 0 } = {}) {
  if (Object.keys(networkInterfaces()).some((name) => name !== 'lo')) {
    throw new Error('Real hosts run only where the network is loopback alone. Use `npm run test:hosts`.');
  }
  // `all` has the requests without tools too. With a `status`, each is refused.
  const model = {
    url: '',
    script: [] as Step[],
    requests: [] as string[],
    all: [],
    status: 200,
    aside: '<summary>Some work was done.</summary>',
  };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const answer = PROTOCOLS.find(([path]) => path.test(request.url))?.[1];
    if (!answer) return response.writeHead(404).end('{}');
    model.all.push({ body, headers: request.headers });
    if (model.status !== 200) return response.writeHead(model.status).end('{"error":{"message":"No."}}');
    // A request without tools, or for a fixed format, is the host's own, for a title or the like.
    const { tools, text: wanted } = JSON.parse(body);
    const isTurn = tools?.length > 0 && !wanted?.format;
    if (isTurn) model.requests.push(body);
    const step = (isTurn && model.script.shift()) || { say: model.aside };
    if (isTurn) await setTimeout(step.afterMs ?? thinkingMs);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(answer(step));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  model.url = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return model;
}

export type Model = Awaited<ReturnType<typeof startModel>>;
