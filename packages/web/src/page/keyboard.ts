const focus = (element: Element | null | undefined) => (element as HTMLElement | null)?.focus();
const click = (element: Element | null | undefined) => (element as HTMLElement | null)?.click();

function moveInList(step: 1 | -1): void {
  const rows = [...document.querySelectorAll('.row')];
  const focused = rows.indexOf(document.activeElement as Element);
  const isTyping = document.activeElement?.matches('input');
  const open = rows.findIndex((row) => row.matches('[aria-current=true]'));
  const next = rows[(focused >= 0 || isTyping ? focused : open) + step];
  focus(next ?? (step < 0 ? document.querySelector('[type=search]') : undefined));
  // On a phone, opening a row would hide the list.
  if (document.querySelector('.detail')?.checkVisibility()) click(next);
}

function enterDetail(): void {
  const sought = document.querySelector('.message[aria-current=true] button, .rule button');
  focus(sought ?? document.querySelector('.detail :is(.conversation, .wiki-page) a'));
}

/** What a key does, given where the focus is. */
function actionOf(key: string, target: Element): (() => void) | undefined {
  const isInList = target.matches('.row, [type=search]');
  if (isInList && key === 'ArrowDown') return () => moveInList(1);
  if (isInList && key === 'ArrowUp') return () => moveInList(-1);
  if (target.closest('input, textarea, select, dialog')) return undefined;
  if (key === 'j' || key === 'k') return () => moveInList(key === 'j' ? 1 : -1);
  if (isInList && key === 'ArrowRight') return enterDetail;
  if (key === 'Escape') return () => click(document.querySelector('.back'));
  if (key === '/') return () => focus(document.querySelector('[type=search]'));
  return /^[1-7]$/.test(key) ? () => click(document.querySelectorAll('nav a')[Number(key) - 1]) : undefined;
}

export function onKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const act = actionOf(event.key, event.target as Element);
  if (!act) return;
  event.preventDefault();
  act();
}
