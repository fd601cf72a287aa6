import { StoreError, UserError } from '@hive-mind/core';
import { describeError, type Logger, SettingsError } from '@hive-mind/shim-core/internal';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { ZodError } from 'zod';
import { READS, WRITES } from './api.js';
import { Gone, type Served } from './endpoint.js';
import { type Access, noStore, requireSameOrigin, requireToken, strictHeaders } from './guards.js';
import { MEDIA_TYPES, type PageFiles } from './page.js';

/** The longest correction, with every character escaped. */
const MAX_BODY_BYTES = 256 * 1024;

export interface AppOptions extends Access {
  folder: Served;
  log: Logger;
  page: PageFiles;
}

function refuse(status: HTTPException['status'], message: string): never {
  throw new HTTPException(status, { message });
}

/** Another site's form can send text, but not JSON. */
function jsonBody({ req }: Context): Promise<unknown> {
  if (req.header('Content-Type')?.split(';')[0] !== 'application/json') refuse(415, 'Send application/json.');
  return req.json().catch(() => refuse(400, 'The body is not JSON.'));
}

export function explain(error: Error): [HTTPException['status'], string] | undefined {
  if (error instanceof HTTPException) return [error.status, error.message];
  if (error instanceof UserError) return [422, error.message];
  if (error instanceof StoreError || error instanceof SettingsError) return [503, error.message];
  if (!(error instanceof ZodError)) return undefined;
  // Our own messages are whole sentences. The library's need the name of their field.
  return [
    400,
    error.issues
      .map(({ path, message }) =>
        message.endsWith('.') ? message : `${path.join('.') || 'The body'}: ${message}`,
      )
      .join('; '),
  ];
}

export function createApp({ folder, log, page, ...access }: AppOptions): Hono {
  const app = new Hono();
  const tooLarge = () =>
    refuse(
      413,
      `That is too long to send: the limit is ${MAX_BODY_BYTES / 1024} KB. Shorten it, and try again.`,
    );
  app.use(strictHeaders(access), noStore, (c, next) => {
    requireSameOrigin(access, c.req.header());
    return next();
  });
  // A bookmark brings no token, so the page's own files need none. They hold nothing of the user's.
  app.use('/api/*', (c, next) => {
    requireToken(access, /^Bearer (.+)$/i.exec(c.req.header('Authorization') ?? '')?.[1]);
    return next();
  });
  app.use(bodyLimit({ maxSize: MAX_BODY_BYTES, onError: tooLarge }));

  for (const [name, read] of Object.entries(READS))
    app.get(`/api/${name}`, (c) => c.json<object>(read(folder, c.req.query() as never)));
  for (const [name, write] of Object.entries(WRITES))
    app.post(`/api/${name}`, async (c) => c.json<object>(await write(folder, (await jsonBody(c)) as never)));

  for (const [name, type] of Object.entries(MEDIA_TYPES)) {
    const path =
      name === 'index.html' ? '/:view{memory|sessions|wiki|mesh|health|rules|terminals}?' : `/${name}`;
    app.get(path, (c) =>
      c.body(page[name as keyof PageFiles], 200, { 'Content-Type': `${type}; charset=utf-8` }),
    );
  }

  app.notFound(() => refuse(404, 'There is nothing at this address.'));
  return app.onError((error, c) => {
    const expected = explain(error);
    // The route, and never the address, which can hold the token or a search.
    if (!expected) log.error(describeError(error), { route: c.req.routePath });
    const [status, message] = expected ?? [
      500,
      'This is a bug. The log that `hive-mind web` names has its place.',
    ];
    return c.req.path.startsWith('/api/')
      ? c.json({ error: message, gone: error instanceof Gone || undefined }, status)
      : c.text(message, status);
  });
}
