// The console holds everything that the user ever typed, so every request for it passes all of these.
import { createHash, timingSafeEqual, type X509Certificate } from 'node:crypto';
import { hostname } from 'node:os';
import type { MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import { LOOPBACK, lanAddresses } from '../addresses.js';

export interface Access {
  token: string;
  lan: boolean;
  terminals?: boolean;
  /** If it serves HTTPS. */
  certificate?: X509Certificate;
}

/** xterm.js writes styles into the page. No style can load anything, since every other source is closed. */
export const strictHeaders = ({ terminals }: Access): MiddlewareHandler =>
  secureHeaders({
    contentSecurityPolicy: {
      defaultSrc: ["'none'"],
      scriptSrc: ["'self'"],
      styleSrc: ["'self'", ...(terminals ? ["'unsafe-inline'"] : [])],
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

function isOurName(name: string, { lan, certificate }: Access): boolean {
  if ([LOOPBACK, 'localhost'].includes(name) || certificate?.checkHost(name, { subject: 'never' }))
    return true;
  const machine = hostname().toLowerCase();
  return lan && [machine, `${machine}.local`, ...lanAddresses()].includes(name);
}

/** Any port passes as the Host, since a tunnel may change it. It is a foreign name that DNS rebinding needs. */
export function requireSameOrigin(
  access: Access,
  headers: { host?: string; origin?: string; 'sec-fetch-site'?: string },
): void {
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = headers;
  if (!isOurName(host.replace(/:\d+$/, '').toLowerCase(), access))
    throw new HTTPException(403, { message: 'The console does not answer to this host name.' });
  const own = `${access.certificate ? 'https' : 'http'}://${host}`;
  if ((origin !== undefined && origin !== own) || !['none', 'same-origin'].includes(site)) {
    throw new HTTPException(403, {
      message: 'The console takes no request from another site. Paste its address into the address bar.',
    });
  }
}

const digest = (text: string) => createHash('sha256').update(text).digest();

/** Never from a cookie, which a browser would send to every other port of this machine too. */
export function requireToken({ token }: Access, given = ''): void {
  if (timingSafeEqual(digest(given), digest(token))) return;
  throw new HTTPException(401, {
    message: 'The console is locked. Run `hive-mind web`, and open the address that it prints.',
  });
}
