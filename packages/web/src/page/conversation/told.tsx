// What a session was told at one step, and why.

import { useState } from 'preact/hooks';
import { Link } from 'wouter-preact';
import type { ToldMemory, TranscriptEntry } from '../../server/reads/transcript.js';
import { useAddress } from '../address.js';
import { useRead } from '../api.js';
import { count, grouped } from '../format.js';
import { Badge, Host, Time } from '../parts/labels.js';
import { Passage } from '../parts/passage.js';
import { When } from '../parts/states.js';
import { isMarkdown } from './message.js';

const NAMED_WORDS = 5;

function reasonFor(memories: ToldMemory[]): string {
  const { heading = '', match, atAction } = memories[0] ?? {};
  if (atAction === 'stop') return 'The action was stopped for this rule.';
  if (!match) return heading;
  const words = [...new Set(memories.flatMap((memory) => memory.words))]
    .filter((word) => !/^\w$/.test(word))
    .slice(0, NAMED_WORDS);
  const shared = words.length > 0 ? `Shares “${words.join('”, “')}”. ` : '';
  return `${shared}Scored ${match.score.toFixed(1)}; the bar was ${match.bar.toFixed(1)}.`;
}

function Quotation({ id, source, text = '', replaces, replacedBy, has_changed }: ToldMemory) {
  const { elsewhere } = useAddress();
  if (!source) return <p class="muted">A memory that has since been forgotten.</p>;
  return (
    <Link href={elsewhere('/memory', { id })}>
      <span class="meta">
        <Host id={source.host} />
        {source.role === 'user' && source.author !== 'agent' && <span>You</span>}
        {replaces && <Badge>Replaces an earlier one</Badge>}
        {replacedBy && <Badge>Outdated</Badge>}
        <Time at={source.created_at} />
      </span>
      {has_changed ? (
        <span class="muted">
          It has changed since it was sent, so the words that were sent are not known.
        </span>
      ) : (
        <Passage text={text} isMarkdown={isMarkdown(source)} />
      )}
    </Link>
  );
}

/** A briefing is long, and much the same each time, so it starts folded. */
function Injection({ told, isBriefing }: { told: ToldMemory[]; isBriefing?: boolean }) {
  const [isLiteral, setLiteral] = useState(false);
  if (told.length === 0) return null;
  return (
    <details class="told" open={!isBriefing}>
      <summary>
        {isBriefing ? 'Briefed with' : 'Injected'} {count(told.length, 'memory', 'memories')}
      </summary>
      <button type="button" class="quiet" aria-pressed={isLiteral} onClick={() => setLiteral(!isLiteral)}>
        As sent
      </button>
      {isLiteral ? (
        <pre>
          {told
            .map(
              ({ id, line, has_changed }) =>
                line ?? `- [${id}] (${has_changed ? 'it has changed since' : 'since forgotten'})`,
            )
            .join('\n')}
        </pre>
      ) : (
        <ul>
          {grouped(told, ({ heading, match }) => heading ?? String(match?.score)).map(([key, memories]) => (
            <li key={key}>
              <span class="reason">{reasonFor(memories)}</span>
              {memories.map((memory) => (
                <Quotation key={memory.id} {...memory} />
              ))}
            </li>
          ))}
        </ul>
      )}
    </details>
  );
}

function Silence({ id }: { id: string }) {
  const [isAsked, setAsked] = useState(false);
  const explained = useRead('explain', isAsked ? { id } : undefined);
  return (
    <details class="silence" onToggle={({ currentTarget }) => setAsked(currentTarget.open)}>
      <summary>Stayed silent</summary>
      <When loaded={explained}>
        {({ injects, reason }) => (
          <p>
            Asked again today, the hook would {injects ? 'inject something' : 'stay silent'}. {reason}
            {injects && ' That memory may be newer than the prompt, or the session had been told it already.'}
          </p>
        )}
      </When>
    </details>
  );
}

const News = ({ text, isOpen }: { text: string | null; isOpen: boolean }) => (
  <details class="told" open={isOpen}>
    <summary>Told news of the mesh</summary>
    {text === null ? <p class="muted">Its words are no longer kept.</p> : <pre>{text}</pre>}
  </details>
);

export function Told({ entry: { kind, told, news, frame, imported } }: { entry: TranscriptEntry }) {
  if (told.length + news.length > 0) {
    return (
      <aside>
        {news.map((text) => (
          <News key={text} text={text} isOpen={kind === 'message' || kind === 'prompt'} />
        ))}
        <Injection told={told.filter(({ match, atAction }) => !match && !atAction)} isBriefing />
        <Injection told={told.filter(({ match, atAction }) => match || atAction)} />
      </aside>
    );
  }
  if (frame?.kind !== 'prompt') return null;
  return (
    <aside>
      {imported ? <p class="silence">Imported, so there is no record</p> : <Silence id={frame.id} />}
    </aside>
  );
}
