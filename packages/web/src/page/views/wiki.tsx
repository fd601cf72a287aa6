import type { Neighbourhood, PageSummary } from '@hive-mind/knowledge';
import { useContext, useState } from 'preact/hooks';
import { Link } from 'wouter-preact';
import { useAddress } from '../address.js';
import { useRead } from '../api.js';
import { entityName, grouped } from '../format.js';
import { type Linker, Markdown } from '../markdown/markdown.js';
import { Overview } from '../overview.js';
import { SearchField } from '../parts/filter.js';
import { Row, Split } from '../parts/split.js';
import { Empty, NothingStored, ofProject, When } from '../parts/states.js';
import { Neighbours } from './neighbours.js';

/** Making a page reads a project's whole graph and may add to it, so that is done when asked and after a forget, not at every turn. */
const useErasures = () => useContext(Overview).data?.erased ?? '';
const CLOSED = { page: undefined, entity: undefined };
const FRAME_ID = /^[a-z\d]{14}$/;

const kindOf = ({ slug, entity_id }: PageSummary) => (entity_id ? (slug.split('-')[0] ?? '') : 'overview');

function Contents({ pages, project, open }: { pages: PageSummary[]; project: string; open?: PageSummary }) {
  const { changed } = useAddress();
  const [sought, setSought] = useState('');
  const shown = pages.filter(({ name }) => name.toLowerCase().includes(sought.trim().toLowerCase()));
  return (
    <>
      <search class="controls">
        <SearchField
          aria-label="Find a page"
          placeholder="Find a page"
          value={sought}
          onInput={({ currentTarget }) => setSought(currentTarget.value)}
        />
      </search>
      <div class="rows contents">
        {shown.length === 0 && (
          <Empty title="No such page">A subject gets one once two turns have named it.</Empty>
        )}
        {grouped(shown, kindOf).map(([kind, ofTheKind]) => (
          <section key={kind} data-type={kind}>
            <h2>{kind}</h2>
            <ul>
              {ofTheKind.map((page) => (
                <Row
                  key={page.slug}
                  href={changed({ ...CLOSED, project, page: page.slug })}
                  isOpen={page === open}
                >
                  {entityName(kind, page.name)}
                </Row>
              ))}
            </ul>
          </section>
        ))}
      </div>
    </>
  );
}

function Page({ project, slug }: { project: string; slug: string }) {
  const { changed, elsewhere } = useAddress();
  const linker: Linker = (token) => {
    if (token.type === 'link') return changed({ ...CLOSED, project, page: token.href.replace(/\.md$/, '') });
    return FRAME_ID.test(token.text) ? elsewhere('/memory', { id: token.text }) : undefined;
  };
  return (
    <When loaded={useRead('page', { project, slug }, useErasures())}>
      {({ markdown }) => <Markdown text={markdown} linker={linker} />}
    </When>
  );
}

function Pageless({ entity: { name, type }, project }: Neighbourhood & { project: string }) {
  const { elsewhere } = useAddress();
  return (
    <div class="markdown">
      <h2>{name}</h2>
      <p>
        This {type} has no page yet.{' '}
        <Link href={elsewhere('/memory', { project, q: name })}>See what was said about it</Link>.
      </p>
    </div>
  );
}

function ProjectWiki({ project, pages }: { project: string; pages: PageSummary[] }) {
  const { params, changed } = useAddress();
  const slug = params.entity ? undefined : (params.page ?? 'project');
  const open = pages.find((page) => page.slug === slug);
  const id = params.entity ?? open?.entity_id;
  const around = useRead('neighbours', id ? { project, id } : undefined, useErasures());
  const hrefOf = (entity: number) => {
    const page = pages.find(({ entity_id }) => entity_id === entity)?.slug;
    return changed({ project, page, entity: page ? undefined : String(entity) });
  };
  return (
    <Split
      label="Pages"
      list={<Contents pages={pages} project={project} open={open} />}
      back={(params.page ?? params.entity) && changed(CLOSED)}
    >
      <div key={slug ?? id} class="wiki-page">
        {around.data?.neighbours[0] && <Neighbours around={around.data} hrefOf={hrefOf} />}
        {slug ? (
          <Page project={project} slug={slug} />
        ) : (
          <When loaded={around}>{(found) => <Pageless {...found} project={project} />}</When>
        )}
      </div>
    </Split>
  );
}

function LoadedWiki({ project }: { project: string }) {
  const isEmpty = useContext(Overview).data?.projects.every((stored) => stored.project !== project);
  return (
    <When loaded={useRead('pages', { project }, useErasures())}>
      {({ pages }) =>
        !isEmpty ? (
          <ProjectWiki project={project} pages={pages} />
        ) : (
          <Empty title="No pages yet">Talk to an agent in this project, and its wiki grows by itself.</Empty>
        )
      }
    </When>
  );
}

export const WikiView = ofProject(LoadedWiki, NothingStored);
