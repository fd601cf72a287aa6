// The console holds everything that the user ever typed, so every request for it passes all of these.
import { createHash, timingSafeEqual } from 'node:crypto';
import { hostname } from 'node:os';
import type { MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import { LOOPBACK, lanAddresses } from '../addresses.js';

export const strictHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'"],
    connectSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
    requireTrustedTypesFor: ["'script'"],
  },
  xFrameOptions: 'DENY',
  strictTransportSecurity: false,
});

/** A copy in the browser's cache would outlive forget. */
export const noStore: MiddlewareHandler = async (c, next) => {
  await next();
  c.header('Cache-Control', 'no-store');
};

function isOurName(name: string, lan: boolean): boolean {
  if ([LOOPBACK, 'localhost'].includes(name)) return true;
  const machine = hostname().toLowerCase();
  return lan && [machine, `${machine}.local`, ...lanAddresses()].includes(name);
}

/** Any port passes as the Host, since a tunnel may change it. It is a foreign name that DNS rebinding needs. */
export const sameOrigin =
  (lan: boolean): MiddlewareHandler =>
  (c, next) => {
    const { host = '', origin, 'sec-fetch-site': site = 'none' } = c.req.header();
    if (!isOurName(host.replace(/:\d+$/, '').toLowerCase(), lan))
      throw new HTTPException(403, { message: 'The console does not answer to this host name.' });
    if ((origin !== undefined && origin !== `http://${host}`) || !['none', 'same-origin'].includes(site)) {
      throw new HTTPException(403, {
        message: 'The console takes no request from another site. Paste its address into the address bar.',
      });
    }
    return next();
  };

const digest = (text: string) => createHash('sha256').update(text).digest();

/** Never a cookie, which a browser would send to every other port of this machine too. */
export function tokenHolders(token: string): MiddlewareHandler {
  return (c, next) => {
    const [, given = ''] = /^Bearer (.+)$/i.exec(c.req.header('Authorization') ?? '') ?? [];
    if (timingSafeEqual(digest(given), digest(token))) return next();
    throw new HTTPException(401, {
      message: 'The console is locked. Run `hive-mind web`, and open the address that it prints.',
    });
  };
}
