// A terminal on the page. It draws what it is given, at the pane's own size, and reports what the user does.
import type { Terminal } from '@xterm/xterm';
import type { Size } from '../../server/terminals/protocol.js';

const LIBRARY = '/xterm.js';
const FONT_PX = { least: 5, phone: 12, usual: 14 };
const PHONE = '(width < 52rem)';

export interface ScreenListener {
  keys(keys: string): void;
  paste(text: string): void;
  /** Ctrl-\ gives the keyboard back to the page, since Tab is the agent's. */
  leave(): void;
}

/** tmux has answered each of these questions already, and a second answer would reach the agent as keys. */
function ignoreQuestions({ parser }: Terminal): void {
  for (const prefix of [undefined, '?', '>']) {
    for (const final of ['c', 'n']) parser.registerCsiHandler({ prefix, final }, () => true);
    parser.registerCsiHandler({ prefix, intermediates: '$', final: 'p' }, () => true);
  }
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true);
  for (const colour of [4, 10, 11, 12]) parser.registerOscHandler(colour, () => true);
}

/** xterm.js scrolls only by the wheel. */
function scrollByTouch(terminal: Terminal, element: HTMLElement): void {
  let from = 0;
  element.addEventListener(
    'touchstart',
    ({ touches }) => {
      from = touches[0]?.clientY ?? 0;
    },
    { passive: true },
  );
  element.addEventListener(
    'touchmove',
    ({ touches: [touch], target }) => {
      const lineHeight = element.clientHeight / terminal.rows;
      const lines = Math.trunc((from - (touch?.clientY ?? from)) / lineHeight);
      if (!touch || lines === 0) return;
      from -= lines * lineHeight;
      const { clientX, clientY } = touch;
      if (terminal.buffer.active.type === 'normal') terminal.scrollLines(lines);
      else
        target?.dispatchEvent(
          new WheelEvent('wheel', {
            deltaY: lines,
            deltaMode: WheelEvent.DOM_DELTA_LINE,
            clientX,
            clientY,
            bubbles: true,
          }),
        );
    },
    { passive: true },
  );
}

export async function openScreen(element: HTMLElement, listener: ScreenListener) {
  const { Terminal, FitAddon }: typeof import('./xterm.js') = await import(LIBRARY);
  const { fontFamily, backgroundColor: background } = getComputedStyle(element);
  // A program can hide any address behind a link's words, so none is followed.
  const terminal = new Terminal({
    fontFamily,
    scrollback: 5000,
    theme: { background },
    linkHandler: { activate() {} },
  });
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  terminal.open(element);
  ignoreQuestions(terminal);
  scrollByTouch(terminal, element);
  terminal.onData(listener.keys);
  terminal.attachCustomKeyEventHandler(({ ctrlKey, key }) => {
    if (ctrlKey && key === '\\') listener.leave();
    const isTheBrowsers = ['\\', 'v'].includes(key) || (key === 'c' && terminal.hasSelection());
    return !(ctrlKey && isTheBrowsers);
  });
  // Only tmux knows whether the agent wants a paste marked as one.
  element.addEventListener(
    'paste',
    (event) => {
      event.preventDefault();
      event.stopPropagation();
      listener.paste(event.clipboardData?.getData('text/plain') ?? '');
    },
    true,
  );

  function roomAt(fontSize: number): Size | undefined {
    terminal.options.fontSize = fontSize;
    return element.clientWidth > 0 ? fit.proposeDimensions() : undefined;
  }

  /** Shrinks the letters until the pane fits. Gives the room that there is at their usual size. */
  function refit(): Size | undefined {
    let fontSize = matchMedia(PHONE).matches ? FONT_PX.phone : FONT_PX.usual;
    const usual = roomAt(fontSize);
    for (let room = usual; room && fontSize > FONT_PX.least; room = roomAt(fontSize)) {
      if (room.cols >= terminal.cols && room.rows >= terminal.rows) break;
      fontSize -= 0.5;
    }
    return usual;
  }

  return { terminal, refit };
}
