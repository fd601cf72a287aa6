import type { ComponentChildren, FunctionComponent } from 'preact';
import { useContext } from 'preact/hooks';
import { Link, useLocation } from 'wouter-preact';
import type { Loaded } from '../api.js';
import { Overview } from '../overview.js';
import { Advice } from './labels.js';

export const Empty = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <div class="empty">
    <h2>{title}</h2>
    <p>{children}</p>
  </div>
);

export const NothingStored = () => (
  <Empty title="Nothing is remembered yet">
    <Advice text="Run `hive-mind setup` and talk to an agent: its turns appear here as they happen. `hive-mind harvest` imports your earlier sessions." />
  </Empty>
);

export const Failure = ({ message }: { message: string }) => (
  <p class="notice bad" role="alert">
    <Advice text={message} />
  </p>
);

const Gone = ({ message }: { message?: string }) => (
  <Empty title="Nothing here">
    {message} <Link href={useLocation()[0]}>See the latest</Link>.
  </Empty>
);

export function When<Data>({
  loaded,
  children,
}: {
  loaded: Loaded<Data>;
  children(data: Data): ComponentChildren;
}) {
  if (loaded.isGone) return <Gone message={loaded.error} />;
  if (loaded.error) return <Failure message={loaded.error} />;
  return <>{loaded.data ? children(loaded.data) : <p class="loading">Loading…</p>}</>;
}

/** A view of one project, which starts afresh with each. `ifNone` is for when there are no projects. */
export function ofProject(Content: FunctionComponent<{ project: string }>, ifNone: () => ComponentChildren) {
  return ({ project }: { project?: string }) => {
    const overview = useContext(Overview);
    return project ? <Content key={project} project={project} /> : <When loaded={overview}>{ifNone}</When>;
  };
}
