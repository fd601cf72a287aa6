import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Inputs } from '../src/inputs';

let inputs: Inputs;
beforeEach(() => {
  vi.useFakeTimers({ toFake: ['Date'] });
  inputs = new Inputs();
});
afterEach(() => vi.useRealTimers());

const announce = (text, streamingBehavior?, { hasQueued = false, source = 'interactive' } = {}) =>
  inputs.add({ text, streamingBehavior, source }, hasQueued);
function type(...input: Parameters<typeof announce>) {
  vi.advanceTimersByTime(2000);
  announce(...input);
}
const send = (...messages) => messages.map((sent) => inputs.take(sent));
const SECRET = '<private>It is heron.</private>';

it('does not take a reworded steer for a template that waits behind it', () => {
  type('/tidy the till', 'followUp');
  type(SECRET, 'steer', { hasQueued: true });
  expect(send('It is a bird.', 'Be tidy.')).toEqual([SECRET, '/tidy the till']);
});

it('passes over a template that was taken back', () => {
  type('/undo it all', 'steer');
  type(SECRET, 'steer');
  expect(send('It is a bird.')).toEqual([SECRET]);
});

it('passes over a template that never started its run', () => {
  type('/undo');
  type('/tidy');
  expect(send('Be tidy.')).toEqual(['/tidy']);
});

it('keeps the input of a run that is slow to start', () => {
  type('/tidy');
  type('/undo', 'steer');
  expect(send('Be tidy.', 'Undo it.')).toEqual(['/tidy', '/undo']);
});

it("knows an extension's words although pi is slow to queue them", () => {
  announce('Never nag.', 'followUp', { source: 'extension' });
  type('Go on.');
  expect(send('Go on.', 'Never nag.')).toEqual(['Go on.', '']);
});

it('tells templates that were typed during a compaction apart by their arguments', () => {
  for (const text of ['Add taxes.', '/tidy later']) announce(text);
  announce('/tidy now', 'steer', { hasQueued: true });
  expect(send('Add taxes.', 'Tidy now.', 'Tidy later.')).toEqual(['Add taxes.', '/tidy now', '/tidy later']);
});
