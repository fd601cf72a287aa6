import type { Kind, MemoryRecord } from '@hive-mind/shim-core/internal';
import { Link } from 'wouter-preact';
import { useAddress } from '../address.js';
import { clockTime, count, hostName } from '../format.js';
import { Markdown } from '../markdown/markdown.js';
import { Badge, Time } from '../parts/labels.js';
import { Actions } from './actions.js';

type Described = Omit<MemoryRecord, 'content'>;

const HEADINGS: Partial<Record<Kind, string>> = {
  answer: 'Your answer',
  refusal: 'You, refusing an action',
  plan: 'Approved plan',
  recap: 'Recap',
  summary: 'Summary',
  title: 'Session title',
  failure: 'Failed command',
  commit: 'Commit',
  correction: 'Correction',
  fact: 'Learned by a model',
  skill: 'Skill',
};

export function speaker({ role, kind, author, host }: Described): string {
  if (role === 'user' && author === 'agent') return 'Note';
  if (author === 'script') return 'A script';
  return HEADINGS[kind] ?? { assistant: hostName(host), user: 'You', note: 'Note' }[role];
}

/** What a person wrote is shown as typed, since `__init__.py` and `a*b*c` are no emphasis. */
export const isMarkdown = ({ role, kind }: Pick<Described, 'role' | 'kind'>): boolean =>
  role === 'assistant' || ['plan', 'skill', 'passage'].includes(kind);

/** Every answer and nearly every reply is important, so that is worth saying only of a prompt. */
export const Standing = ({ frame }: { frame: Described }) =>
  frame.undone ? (
    <Badge>Undone</Badge>
  ) : (
    <>
      {frame.pinned && <Badge tone="accent">Pinned</Badge>}
      {frame.importance === 'critical' && frame.author !== 'agent' && <Badge>Rule</Badge>}
      {frame.importance === 'important' && frame.role === 'user' && frame.kind !== 'answer' && (
        <Badge>Decision</Badge>
      )}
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
    <article class={`message ${role}`} aria-current={isSought} tabIndex={-1}>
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
      {kind === 'failure' ? (
        <pre class="output">{content}</pre>
      ) : isMarkdown(frame) ? (
        <Markdown text={content} />
      ) : (
        <p class="markdown prose">{content}</p>
      )}
      {kind === 'fact' && (
        <p class="minor">
          <Link href={elsewhere('/memory', { id: parent })}>From</Link> “{frame.labels?.quote}”
        </p>
      )}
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
