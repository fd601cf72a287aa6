// An entity in the middle and its neighbours in a column on each side, where no two labels can overlap.
import type { Neighbourhood } from '@hive-mind/knowledge';
import { Link } from 'wouter-preact';
import { count, entityName } from '../format.js';

type Neighbour = Neighbourhood['neighbours'][number];

/** How a relation reads on the neighbour: when the middle entity is its source, and when it is its target. */
const WORDING = new Map([
  ['defined_in', ['defines it', 'is defined in it']],
  ['uses', ['is used by it', 'uses it']],
  ['changed_with', ['edited with it', 'edited with it']],
  ['mentioned_with', ['named with it', 'named with it']],
]);

/** In hundredths of the picture's width, from its middle to a column. The style sheet's columns match. */
const REACH = 18;

function curves(side: Neighbour[], direction: 1 | -1, rows: number) {
  return side.map(({ relation }, index) => {
    const y = 50 + (100 * (index - (side.length - 1) / 2)) / rows;
    const [bend, end] = [50 + (direction * REACH) / 1.6, 50 + direction * REACH];
    const isLoose = relation.relation_type === 'mentioned_with';
    return <path class={isLoose ? 'loose' : undefined} d={`M50 50C${bend} 50 ${bend} ${y} ${end} ${y}`} />;
  });
}

export function Neighbours({ around, hrefOf }: { around: Neighbourhood; hrefOf(id: number): string }) {
  const { entity: middle } = around;
  // The strongest relation to each comes first.
  const neighbours = around.neighbours.filter(
    ({ entity }, index, all) => all.findIndex((other) => other.entity.id === entity.id) === index,
  );
  const [right = [], left = []] = [0, 1].map((side) => neighbours.filter((_, index) => index % 2 === side));
  const node = ({ entity, relation: { relation_type, source_id } }: Neighbour) => (
    <li key={entity.id}>
      <Link href={hrefOf(entity.id)} data-type={entity.type} title={entity.name}>
        <b>{entityName(entity.type, entity.name)}</b>
        <small>{WORDING.get(relation_type)?.[source_id === middle.id ? 0 : 1] ?? relation_type}</small>
      </Link>
    </li>
  );
  return (
    <figure class="neighbours" aria-label={`The neighbours of ${middle.name}`}>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
        {curves(left, -1, right.length)}
        {curves(right, 1, right.length)}
      </svg>
      <ul>{left.map(node)}</ul>
      <Link class="middle" href={hrefOf(middle.id)} data-type={middle.type} title={middle.name}>
        <b>{entityName(middle.type, middle.name)}</b>
        <small>{count(middle.mentions, 'mention')}</small>
      </Link>
      <ul>{right.map(node)}</ul>
    </figure>
  );
}
