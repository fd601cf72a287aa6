// The page learns of changes by asking, each second that it is in sight, for a stamp of the stores.
import { createContext } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Refusal, request } from './request.js';
import { withToken } from './token.js';

const BEAT_MS = 1000;

export interface Beat {
  state: 'starting' | 'live' | 'stopped' | 'locked';
  memory: string;
}

const STARTING: Beat = { state: 'starting', memory: '' };
export const Pulse = createContext(STARTING);

/** After a change of our own. */
export const beatNow = (): boolean => document.dispatchEvent(new Event('beat'));

async function ask(): Promise<Partial<Beat>> {
  try {
    return { state: 'live', ...(await request<Partial<Beat>>('pulse', withToken())) };
  } catch (error) {
    if (!(error instanceof Refusal)) return { state: 'stopped' };
    // Broken settings fail the pulse too, and each view says so.
    return error.status === 401 ? { state: 'locked' } : { state: 'live', memory: error.message };
  }
}

export function usePulse(): Beat {
  const [beat, setBeat] = useState(STARTING);
  useEffect(() => {
    let timer: number | undefined;
    async function next() {
      const news = await ask();
      setBeat((last) =>
        JSON.stringify({ ...last, ...news }) === JSON.stringify(last) ? last : { ...last, ...news },
      );
      clearTimeout(timer);
      if (!document.hidden) timer = window.setTimeout(next, BEAT_MS);
    }
    for (const event of ['beat', 'visibilitychange']) document.addEventListener(event, next);
    void next();
  }, []);
  return beat;
}

/** Counts intervals, for what changes with time alone. */
export function useTick(ms: number): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setTicks((count) => count + 1), ms);
    return () => clearInterval(timer);
  }, [ms]);
  return ticks;
}
