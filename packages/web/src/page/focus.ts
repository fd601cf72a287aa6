// When the element that has the focus goes, the focus follows the work, and does not drop to the top of the page.

/** The best first. */
const PLACES = [
  '.message[aria-current=true]',
  'article.rule',
  '.tile textarea',
  '.back',
  '.row[aria-current=true]',
  'main',
];

const isShown = (element: Element) => element.isConnected && element.checkVisibility();

export function keepFocus(root: Element): void {
  let last: HTMLElement | undefined;
  /** A view that is still loading may yet bring a better place. */
  let isStandIn = false;
  let lastRow = '';
  let wasInDialog = false;

  function follow() {
    if (!last || document.querySelector('dialog')) return;
    if (wasInDialog) last.focus();
    wasInDialog = false;
    if (isShown(last) && !isStandIn) return;
    const row = [...root.querySelectorAll<HTMLAnchorElement>('.row')].find(({ href }) => href === lastRow);
    const places = PLACES.map((selector) => root.querySelector<HTMLElement>(selector));
    const best = places.toSpliced(-2, 0, row ?? null).find((place) => place && isShown(place));
    best?.focus({ preventScroll: best !== row });
    isStandIn = best?.matches('.back, main') ?? false;
  }

  root.addEventListener('focusin', ({ target }) => {
    wasInDialog = Boolean((target as Element).closest('dialog'));
    if (wasInDialog) return;
    [last, isStandIn] = [target as HTMLElement, false];
    if (last.matches('.row')) lastRow = (last as HTMLAnchorElement).href;
  });
  root.addEventListener('pointerdown', () => {
    if (!wasInDialog) last = undefined;
  });
  new MutationObserver(follow).observe(root, { subtree: true, childList: true, attributeFilter: ['class'] });
}
