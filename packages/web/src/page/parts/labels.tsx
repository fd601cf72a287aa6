import type { ComponentChildren } from 'preact';
import { fullTime, hostName, relativeTime } from '../format.js';

/** A name in a host's colour: by default, the host's own. */
export const Host = ({ id, name = hostName(id) }: { id: string; name?: string }) => (
  <span class="host" data-host={id}>
    {name}
  </span>
);

export const Time = ({ at, format = relativeTime }: { at: string; format?(at: string): string }) => (
  <time dateTime={at} title={fullTime(at)}>
    {format(at)}
  </time>
);

export type Tone = 'accent' | 'good' | 'bad' | 'plain';

export const Badge = ({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }) => (
  <span class={`badge ${tone}`}>{children}</span>
);

/** A click selects all of it. */
export const Command = ({ children }: { children: ComponentChildren }) => (
  <code class="command">{children}</code>
);

/** Our own messages put commands between backticks. */
export const Advice = ({ text }: { text: string }) => (
  <>{text.split('`').map((part, index) => (index % 2 ? <Command>{part}</Command> : part))}</>
);
