import type { ComponentChildren } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { useLocation } from 'wouter-preact';
import { useAddress } from './address.js';
import { type Reply, useRead } from './api.js';
import { Overview } from './overview.js';
import { Overlay } from './parts/dialog.js';
import { Advice } from './parts/labels.js';
import { Empty } from './parts/states.js';
import { Pulse, usePulse, useTick } from './pulse.js';
import { TopBar } from './top-bar.js';
import { VIEWS, type View } from './views/index.js';

const TOAST_MS = 3000;
const TOAST_MS_PER_CHAR = 60;
/** So that "2 min ago" stays true. */
const REDRAW_MS = 30_000;
const CLOSED = { stopped: 'The console has stopped', locked: 'The console has a new token' };

/** The latest first, but those with no folder, such as personal notes, last. */
function projectsFor(view: View, { projects, mesh_projects }: Reply<'overview'>): string[] {
  const keys = projects.toSorted((a, b) => Number(!a.root) - Number(!b.root)).map(({ project }) => project);
  return ['mesh', 'terminals'].includes(view.name) ? [...mesh_projects, ...keys] : keys;
}

function Console() {
  const [path] = useLocation();
  const { params } = useAddress();
  const overview = useRead('overview', {});
  const view = VIEWS.find(({ name }) => path === `/${name}`) ?? VIEWS[0];
  const projects = overview.data ? projectsFor(view, overview.data) : [];
  // The latest project, as it was when the view was opened: a turn elsewhere must not change the page.
  const latest = useMemo(() => projects[0], [view, projects.length > 0]);
  const project = params.project ?? (view.scope === 'one' ? latest : undefined);
  useTick(REDRAW_MS);
  useEffect(() => {
    document.title = `${view.title} · hive-mind`;
  }, [view]);
  return (
    <Overview.Provider value={overview}>
      <TopBar view={view} projects={projects} project={project} />
      {overview.data?.paused && (
        <p class="banner">
          <Advice text="Memory is paused, so nothing is captured or injected. `hive-mind resume` ends that." />
        </p>
      )}
      <main class={view.name} data-project={project} tabIndex={-1}>
        <h1>{view.title}</h1>
        <view.Content project={project} />
      </main>
    </Overview.Provider>
  );
}

export function App() {
  const beat = usePulse();
  const [dialog, open] = useState<ComponentChildren>(null);
  const [message, toast] = useState('');
  const overlay = useMemo(() => ({ open, toast }), []);
  useEffect(() => {
    const timer = setTimeout(() => toast(''), TOAST_MS + TOAST_MS_PER_CHAR * message.length);
    return () => clearTimeout(timer);
  }, [message]);
  return (
    <Pulse.Provider value={beat}>
      <Overlay.Provider value={overlay}>
        {beat.state === 'live' && <Console />}
        {(beat.state === 'stopped' || beat.state === 'locked') && (
          <Empty title={CLOSED[beat.state]}>
            <Advice text="Run `hive-mind web`, and open the address that it prints." />
          </Empty>
        )}
        {dialog}
        <output class="toast">{message && <Advice text={message} />}</output>
      </Overlay.Provider>
    </Pulse.Provider>
  );
}
