import { useContext, useEffect, useMemo, useState } from 'preact/hooks';
import type { READS, WRITES } from '../server/api.js';
import { Pulse } from './pulse.js';
import { Refusal, request } from './request.js';
import { withToken } from './token.js';

type Reads = typeof READS;
type Writes = typeof WRITES;
export type Reply<Name extends keyof Reads> = ReturnType<Reads[Name]>;

export function write<Name extends keyof Writes>(name: Name, input: Parameters<Writes[Name]>[1]) {
  return request<Awaited<ReturnType<Writes[Name]>>>(
    name,
    withToken({
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(input),
    }),
  );
}

/** Empty values are left out. */
export function withQuery(path: string, values: object): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== '');
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export interface Loaded<Data> {
  data?: Data;
  error?: string;
  /** The error is only that it is not there. */
  isGone?: boolean;
}

/** One request at a time, so that changes which come faster than answers neither pile up nor cancel every answer. */
function asker<Data>(path: string, onLoaded: (loaded: Loaded<Data>) => void) {
  const asking = new AbortController();
  const { signal } = asking;
  let wanted = 0;
  async function again() {
    if (wanted++ > 0) return;
    while (wanted > 0 && !signal.aborted) {
      wanted = 1;
      const loaded = await request<Data>(path, withToken({ signal })).then(
        (data) => ({ data }),
        (error: Error) => ({
          error: error.message,
          isGone: error instanceof Refusal && error.isGone,
        }),
      );
      if (!signal.aborted) onLoaded(loaded);
      wanted--;
    }
  }
  return { again, stop: () => asking.abort() };
}

/** Reads again whenever `revision` changes: by default, when memory does. The last answer stays until the next. */
export function useRead<Name extends keyof Reads>(
  name: Name,
  input: Partial<Record<keyof Parameters<Reads[Name]>[1], string | number>> | undefined,
  revision?: string | number,
): Loaded<Reply<Name>> {
  const { memory } = useContext(Pulse);
  const [loaded, setLoaded] = useState<Loaded<Reply<Name>>>({});
  const path = input && withQuery(name, input);
  const ask = useMemo(() => (path ? asker(path, setLoaded) : undefined), [path]);
  useEffect(() => (ask ? ask.stop : setLoaded({})), [ask]);
  useEffect(() => void ask?.again(), [ask, revision ?? memory]);
  return loaded;
}
