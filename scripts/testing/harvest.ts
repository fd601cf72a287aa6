import { box } from './isolate.js';

export const harvest = (...args: string[]) => box.cli(['harvest-local', ...args, '--json']).json;
export const contents = () => box.frames().map((frame) => frame.content);
