// The graph's precision on a labelled sample: `npm run eval:graph -- [--tuning | --reversals]`.
// It lists what still needs a label.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { View } from '@hive-mind/core';
import { table } from '@hive-mind/kit';
import {
  type Entity,
  Graph,
  graphText,
  recordOf,
  type Source,
  settledIn,
  sourcesAt,
} from '@hive-mind/knowledge';
import { oneLine, resolveProject, shortHash } from '@hive-mind/shim-core/internal';
import { openAsUser } from '../testing/memory.js';
import { REPO, Sandbox } from '../testing/sandbox.js';
import { plant } from './conversations.js';
import { shareOf } from './share.js';
import { conversationsOf, writtenHistories } from './written-histories.js';

const SAMPLED_PER_KIND = 40;
const CONTEXT_CHARS = 70;

interface Claim {
  kind: string;
  /** What a label is filed under. */
  claim: string;
  evidence: string;
}

function around(entity: Entity, source: Source | undefined): string {
  const [record, span] = source ? [recordOf(source), entity.sources.get(source)?.[0]] : [];
  if (!record || !span) return '';
  return oneLine(graphText(record).slice(Math.max(0, span.start - CONTEXT_CHARS), span.end + CONTEXT_CHARS));
}

function graphClaims(project: string, views: View[]): Claim[] {
  const { entities, relations } = new Graph(views);
  // A file that was edited, and two things that occur together, are so by construction.
  return [
    ...entities
      .filter(({ wasEdited }) => !wasEdited)
      .map((entity) => ({
        kind: entity.type,
        claim: `${project}: ${entity.type} ${entity.name}`,
        evidence: around(entity, [...entity.sources.keys()][0]),
      })),
    ...relations
      .filter(({ type }) => !type.endsWith('_with'))
      .map(({ source, type, target, refs }) => ({
        kind: 'stated relation',
        claim: `${project}: ${source.name} ${type} ${target.name}`,
        evidence: around(
          source,
          [...source.sources.keys()].find(({ id }) => id === sourcesAt(refs)[0]?.id),
        ),
      })),
  ];
}

function reversalClaims(project: string, views: View[], turns: Map<string, string>): Claim[] {
  return settledIn(views).inForce.flatMap(({ record, text, history }) =>
    history.map((old) => ({
      kind: 'reversal',
      claim: `${project}: ${turns.get(record.id)} reverses ${turns.get(old.record.id)}`,
      evidence: `${text} <= ${old.text}`,
    })),
  );
}

const { values } = parseArgs({ options: { tuning: { type: 'boolean' }, reversals: { type: 'boolean' } } });
const histories = writtenHistories(values.tuning || values.reversals ? 'tuning' : 'held-out');
const { labels } = JSON.parse(readFileSync(join(REPO, 'scripts/eval/graph-labels.json'), 'utf8'));

// Outside a bundle, core finds SQLite's addon with `require`.
globalThis.require = createRequire(join(REPO, 'packages/core/package.json'));

const box = new Sandbox();
try {
  const planted = histories.map((history) => ({
    history,
    ...plant(box, history.name, conversationsOf(history)),
  }));
  box.cli(['cognify']);
  const memory = openAsUser(box.dataDir, { readOnly: true });
  const claims = planted
    .flatMap(({ history, cwd, labels: turns }) => {
      const views = memory.viewsOf(resolveProject(cwd));
      // To label the held-out reversals would be to read the cases that recall is judged on.
      return values.reversals ? reversalClaims(history.name, views, turns) : graphClaims(history.name, views);
    })
    .sort((a, b) => shortHash(a.claim).localeCompare(shortHash(b.claim)));
  memory.close();

  const rows = [...new Set(claims.map(({ kind }) => kind))].sort().map((kind) => {
    const found = claims.filter((claim) => claim.kind === kind);
    const sample = found.slice(0, SAMPLED_PER_KIND);
    for (const { claim, evidence } of sample) if (!(claim in labels)) console.log(`? ${claim}\t${evidence}`);
    return [
      kind,
      found.length,
      shareOf(
        sample.filter(({ claim }) => claim in labels),
        ({ claim }) => labels[claim],
      ),
    ];
  });
  console.log(table([['Kind', 'Found', 'Right, of those labelled'], ...rows]).join('\n'));
} finally {
  box.remove();
}
