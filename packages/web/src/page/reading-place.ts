// Back returns to where the reader was: the same project and conversation, scrolled and unfolded as they were.

const SCROLLING = ['.rows', '.conversation', '.wiki-page', '.rule', '.sheet'];
/** A view fills in as its answers come. */
const RESTORING_MS = 2000;

interface Place {
  scrolled: number[];
  unfolded: boolean[];
}

const folds = () => [...document.querySelectorAll<HTMLDetailsElement>('main details')];

/** A view that shows "the latest" would show something else by the time the reader is back, so its address is spelled out. */
function note({ target }: Event): void {
  const link = (target as Element).closest('a[href]');
  if (!link) return;
  const url = new URL(
    link.closest<HTMLElement>('[data-address]')?.dataset.address ?? location.href,
    location.href,
  );
  const project = document.querySelector('main')?.dataset.project;
  if (project) url.searchParams.set('project', project);
  const place: Place = {
    scrolled: SCROLLING.map((selector) => document.querySelector(selector)?.scrollTop ?? 0),
    unfolded: folds().map(({ open }) => open),
  };
  // The router listens to `history`'s own method, and must not redraw the view that is being left.
  History.prototype.replaceState.call(history, place, '', url);
}

function restore({ state }: PopStateEvent): void {
  const { scrolled = [], unfolded = [] }: Partial<Place> = state ?? {};
  const until = AbortSignal.timeout(RESTORING_MS);
  const taken = new AbortController();
  for (const type of ['wheel', 'pointerdown', 'keydown', 'popstate'])
    addEventListener(type, () => taken.abort(), { signal: until });
  requestAnimationFrame(function apply() {
    if (until.aborted || taken.signal.aborted) return;
    for (const [at, fold] of folds().entries()) fold.open = unfolded[at] ?? fold.open;
    for (const [at, top] of scrolled.entries())
      document.querySelector(SCROLLING[at] ?? '')?.scrollTo({ top });
    requestAnimationFrame(apply);
  });
}

export function keepReadingPlace(): void {
  document.addEventListener('click', note, true);
  addEventListener('popstate', restore);
}
