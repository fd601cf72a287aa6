// Markdown becomes elements of our own choosing, with its text as text. No HTML is ever made or parsed.
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import { Link } from 'wouter-preact';
import { highlighted } from './highlight.js';

/** Gives the address within the console that a link or a piece of code stands for, if any. */
export type Linker = (token: Tokens.Link | Tokens.Codespan) => string | undefined;

interface Surroundings {
  linker?: Linker;
  depth: number;
}

const MAX_DEPTH = 40;
const HEADINGS = ['h2', 'h3', 'h4'] as const;

function renderAll(tokens: Token[] | undefined, place: Surroundings): ComponentChildren {
  return tokens?.map((token) => render(token as MarkedToken, place));
}

function table({ header, rows }: Tokens.Table, place: Surroundings): ComponentChildren {
  const row = (Cell: 'th' | 'td', cells: Tokens.TableCell[]) => (
    <tr>
      {cells.map(({ tokens, align }) => (
        <Cell style={{ textAlign: align }}>{renderAll(tokens, place)}</Cell>
      ))}
    </tr>
  );
  return (
    <div class="scrolls">
      <table>
        <thead>{row('th', header)}</thead>
        <tbody>{rows.map((cells) => row('td', cells))}</tbody>
      </table>
    </div>
  );
}

function render(token: MarkedToken, outer: Surroundings): ComponentChildren {
  const { linker, depth } = outer;
  if (depth > MAX_DEPTH) return token.raw;
  const place = { linker, depth: depth + 1 };
  const inner = () => renderAll('tokens' in token ? token.tokens : [], place);
  switch (token.type) {
    case 'space':
      return null;
    case 'text':
      return token.tokens ? inner() : token.raw;
    case 'escape':
      return token.text;
    case 'paragraph':
      return <p>{inner()}</p>;
    case 'heading': {
      const Heading = HEADINGS[token.depth - 1] ?? 'h4';
      return <Heading>{inner()}</Heading>;
    }
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return <token.type>{inner()}</token.type>;
    case 'br':
    case 'hr':
      return <token.type />;
    case 'list': {
      const items = renderAll(token.items, place);
      return token.ordered ? <ol start={token.start || 1}>{items}</ol> : <ul>{items}</ul>;
    }
    case 'list_item':
      return <li>{inner()}</li>;
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table':
      return table(token, place);
    case 'code':
      return (
        <pre>
          <code>{highlighted(token.text, token.lang)}</code>
        </pre>
      );
    case 'codespan': {
      const [href, code] = [linker?.(token), <code>{token.text}</code>];
      return href ? <Link href={href}>{code}</Link> : code;
    }
    case 'link': {
      const href = linker?.(token);
      if (href) return <Link href={href}>{inner()}</Link>;
      // A browser may contact the site of a link that is only pointed at, so the address is shown, and not linked.
      return [inner(), token.raw.startsWith('[') && <span class="address"> ({token.href})</span>];
    }
    default:
      return <span class={token.type === 'html' && !token.block ? undefined : 'verbatim'}>{token.raw}</span>;
  }
}

function tokensOf(text: string): Token[] {
  try {
    return Lexer.lex(text, { gfm: true, breaks: true });
  } catch {
    // Thousands of nested quotes overflow the stack.
    return [{ type: 'verbatim', raw: text }];
  }
}

export function Markdown({ text, linker }: { text: string; linker?: Linker }) {
  const tokens = useMemo(() => tokensOf(text), [text]);
  return <div class="markdown">{renderAll(tokens, { linker, depth: 0 })}</div>;
}
