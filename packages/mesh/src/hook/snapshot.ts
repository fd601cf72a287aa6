// What a session is told: everything at first, and from then on only what has changed.
import { defuse, fenceMesh, installedCommand, shortHash } from '@hive-mind/shim-core/internal';
import type { Mesh } from '../mesh.js';
import type { Peer } from '../peers.js';
import { endingOf, type Fact } from './facts.js';
import type { MeshTold } from './progress.js';

export interface Snapshot {
  text?: string;
  /** The keys of the facts in it. */
  shown?: string[];
  /** Absent if it stays as it was. */
  told?: MeshTold;
  /** Something that matters did not fit. */
  hasMore?: boolean;
}

/** Of each kind. */
const MAX_MINOR_FACTS = 6;
const MORE = '- [more] The `mesh` tool or command lists the rest.';
/** Where the name that the session was told is kept. */
const OWN_NAME = 'you';

const hashOf = ({ state }: Fact) => shortHash(JSON.stringify(state ?? '')).slice(0, 5);
const kindOf = ({ key }: Fact) => key.split(' ')[0];

function instructions(dataDir: string, { name }: Peer): string[] {
  return [
    `To take part, call hive-mind's MCP tool \`mesh\` with peer "${name}" or, outside a sandbox, run: ${installedCommand(dataDir)} mesh --peer ${name}`,
    // No angle brackets, which a host may turn into entities.
    'Add to it: msg send PEER|all TEXT, msg reply ID TEXT, msg inbox|ack, lock acquire|release PATH, task create TITLE, task claim|done ID, handoff accept ID, or --help',
  ];
}

/** Splits facts into those that fit and those that do not. */
function fit(facts: Fact[], room: number): { shown: Fact[]; left: Fact[] } {
  const [shown, left]: [Fact[], Fact[]] = [[], []];
  for (const fact of facts) {
    const bytes = Buffer.byteLength(`- ${defuse(fact.line)}\n`);
    const isEnough =
      fact.isMinor && shown.filter((other) => kindOf(other) === kindOf(fact)).length >= MAX_MINOR_FACTS;
    if (bytes > room || isEnough) left.push(fact);
    else {
      shown.push(fact);
      room -= bytes;
    }
  }
  return { shown, left };
}

export function snapshotOf(
  mesh: Mesh,
  me: Peer,
  facts: Fact[],
  { told: before, isOpening, maxBytes }: { told?: MeshTold; isOpening?: boolean; maxBytes: number },
): Snapshot {
  const isFirst = before?.[OWN_NAME] !== me.name;
  const known: MeshTold = isFirst ? {} : before;
  const told: MeshTold = Object.fromEntries([
    [OWN_NAME, me.name],
    ...facts.map((fact) => [fact.key, hashOf(fact)]),
  ]);

  const changed = facts.filter((fact) => known[fact.key] !== told[fact.key]);
  // A model that starts afresh does not know what it did itself.
  const news = changed.filter((fact) => !fact.isOwnDoing || (isFirst && isOpening));
  const endings = Object.keys(known).flatMap((key): Fact[] => {
    const line = key in told ? undefined : endingOf(mesh, me, key);
    return line ? [{ key, line, isMinor: !key.startsWith('lock') }] : [];
  });
  if (news.length + endings.length === 0) return isFirst ? {} : { told };

  const head = [`You are ${me.name}.`];
  const foot = isFirst ? instructions(mesh.dataDir, me) : [];
  const room = maxBytes - Buffer.byteLength(fenceMesh([...head, MORE, ...foot]));
  // An ending comes first, since the same thing may have been locked again.
  const { shown, left } = fit([...endings, ...(isFirst ? changed : news)], room);
  if (shown.length === 0) return {};

  const waiting = left.filter(({ isMinor }) => !isMinor);
  for (const { key } of waiting) told[key] = known[key] ?? '';
  const lines = shown.map(({ line }) => `- ${defuse(line)}`);
  if (left.length > 0) lines.push(MORE);
  const text = fenceMesh([...head, ...lines, ...foot]);
  return {
    text,
    shown: shown.filter((fact) => !endings.includes(fact)).map(({ key }) => key),
    told,
    hasMore: waiting.length > 0,
  };
}
