// It is larger than the rest of the page, so it is a file of its own, which only this view loads.
export { FitAddon } from '@xterm/addon-fit';
export { Terminal } from '@xterm/xterm';
