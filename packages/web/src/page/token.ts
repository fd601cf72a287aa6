// The token is kept in local storage, which a browser keeps apart by port. It does not do so for cookies.
import { Refusal, request } from './request.js';

const KEY = 'token';

export const currentToken = (): string => localStorage.getItem(KEY) ?? '';

export function withToken(init: RequestInit = {}): RequestInit {
  return { ...init, headers: { ...init.headers, Authorization: `Bearer ${currentToken()}` } };
}

/** Moves it out of the address. One from an earlier start must not replace a token that works. */
export async function takeToken(): Promise<void> {
  const url = new URL(location.href);
  const token = url.searchParams.get(KEY);
  if (token === null) return;
  url.searchParams.delete(KEY);
  history.replaceState(null, '', url);
  const earlier = localStorage.getItem(KEY);
  // At once, since the page may be left before the server answers.
  localStorage.setItem(KEY, token);
  if (!earlier || earlier === token) return;
  await request('pulse', withToken()).catch((error: unknown) => {
    if (error instanceof Refusal && error.status === 401) localStorage.setItem(KEY, earlier);
  });
}
