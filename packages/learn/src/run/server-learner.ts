// A server that speaks OpenAI's chat completions, such as Ollama or llama.cpp.
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { UserError } from '@hive-mind/core';
import {
  asArray,
  asRecord,
  asString,
  errorCode,
  type JsonObject,
  parseObject,
} from '@hive-mind/shim-core/internal';
import { MAX_ANSWER_BYTES } from '../answers/submit.js';
import { type Learner, Unavailable } from './learner.js';

const KEY_VARIABLE = 'HIVE_MIND_LEARN_API_KEY';
/** A small model can go on repeating itself for ever. */
const MAX_ANSWER_TOKENS = 4000;
const UNREACHABLE = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'EHOSTUNREACH', 'ENETUNREACH'];

/** Not `fetch`, which gives up on a slow model after five minutes, and would follow a redirect to another host. */
async function send(url: URL, signal: AbortSignal, body?: JsonObject): Promise<JsonObject> {
  const { request } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  const key = process.env[KEY_VARIABLE];
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
  const sent = request(url, { method: body ? 'POST' : 'GET', headers, signal, agent: false }).end(
    body && JSON.stringify(body),
  );
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  let text = '';
  for await (const part of response.setEncoding('utf8')) {
    text += part;
    if (text.length > MAX_ANSWER_BYTES) throw new UserError('The answer is over 1 MB.');
  }
  const answer = parseObject(text) ?? {};
  if (response.statusCode === 200) return answer;
  throw new UserError(
    `HTTP ${response.statusCode}: ${asString(asRecord(answer.error).message) ?? asString(answer.error) ?? response.statusMessage}`,
  );
}

export function serverLearner(address: URL): Learner {
  const base = address.pathname.replace(/\/(?:chat\/completions\/?)?$/, '') || '/v1';
  const call = (path: string, signal: AbortSignal, body?: JsonObject) =>
    send(new URL(`${base}/${path}${address.search}`, address), signal, body).catch((error: unknown) => {
      if (error instanceof UserError || signal.aborted) throw error;
      const failure = `${address.origin} did not answer (${errorCode(error)}).`;
      throw UNREACHABLE.includes(errorCode(error) ?? '') ? new Unavailable(failure) : new UserError(failure);
    });

  /** A server that does not list its models has only one. */
  async function onlyModel(signal: AbortSignal): Promise<string | undefined> {
    const listing = await call('models', signal).catch((error: unknown) =>
      error instanceof UserError ? ({} as JsonObject) : Promise.reject(error),
    );
    const names = asArray(listing.data).flatMap((model) => asString(asRecord(model).id) ?? []);
    if (names.length > 1)
      throw new Unavailable(
        `${address.origin} has several models. Name one with --model: ${names.slice(0, 10).join(', ')}.`,
      );
    return names[0];
  }
  let listed: Promise<string | undefined> | undefined;

  return {
    reader: address.hostname,
    recipient: `the server at ${address.origin}`,
    isChosenByEnv: false,
    async ask({ role, prompt, strictSchema, model }, signal) {
      if (!model) listed ??= onlyModel(signal);
      const { choices, usage } = await call('chat/completions', signal, {
        model: model ?? (await listed),
        messages: [
          { role: 'system', content: role },
          { role: 'user', content: prompt },
        ],
        response_format: {
          type: 'json_schema',
          json_schema: { name: 'facts', strict: true, schema: strictSchema },
        },
        max_tokens: MAX_ANSWER_TOKENS,
        temperature: 0,
        stream: false,
      });
      const text = asString(asRecord(asRecord(asArray(choices)[0]).message).content) ?? '';
      return { text, tokens: Number(asRecord(usage).total_tokens) || undefined };
    },
  };
}
