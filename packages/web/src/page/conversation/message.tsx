import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import { Link } from 'wouter-preact';
import { useAddress } from '../address.js';
import { clockTime, count, hostName } from '../format.js';
import { Markdown } from '../markdown/markdown.js';
import { Badge, Time } from '../parts/labels.js';
import { Actions } from './actions.js';

type Described = Omit<MemoryRecord, 'content'>;

export function speaker({ role, kind, author, host }: Described): string {
  if (role === 'assistant') return hostName(host);
  if (role === 'user' && author !== 'agent') return 'You';
  return kind === 'correction' ? 'Correction' : 'Note';
}

/** Nearly every reply is important, so that is worth saying only of a prompt. */
export const Standing = ({ frame }: { frame: Described }) => (
  <>
    {frame.pinned && <Badge tone="accent">Pinned</Badge>}
    {frame.importance === 'critical' && frame.author !== 'agent' && <Badge>Rule</Badge>}
    {frame.importance === 'important' && frame.role === 'user' && <Badge>Decision</Badge>}
  </>
);

function Activity({ files = [], commands = [] }: MemoryRecord) {
  const deeds = [
    files.length > 0 && `Edited ${count(files.length, 'file')}`,
    commands.length > 0 && `Ran ${count(commands.length, 'command')}`,
  ].filter(Boolean);
  if (deeds.length === 0) return null;
  return (
    <details class="activity minor">
      <summary>{deeds.join(' · ')}</summary>
      <pre>{[...files, ...commands.map((line) => `$ ${line}`)].join('\n')}</pre>
    </details>
  );
}

interface Props {
  frame: MemoryRecord;
  corrections: MemoryRecord[];
  isSought: boolean;
}

export function Message({ frame, corrections, isSought }: Props) {
  const { elsewhere } = useAddress();
  const { id, role, parent, kind, created_at, content } = frame;
  return (
    <article class={`message ${role}`} aria-current={isSought}>
      <header>
        <b>{speaker(frame)}</b>
        <Link href={elsewhere('/memory', { id })} title={`Memory ${id}`}>
          <Time at={created_at} format={clockTime} />
        </Link>
        <Standing frame={frame} />
        {kind === 'correction' && (
          <Link href={elsewhere('/memory', { id: parent })}>See what it corrects</Link>
        )}
        <Actions frame={frame} />
      </header>
      <Markdown text={content} />
      <Activity {...frame} />
      {corrections.map((note) => (
        <p key={note.id} class="notice correction">
          <Link href={elsewhere('/memory', { id: note.id })}>
            Corrected <Time at={note.created_at} />
          </Link>
          : {note.summary}
        </p>
      ))}
    </article>
  );
}
