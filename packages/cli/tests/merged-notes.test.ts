import { addTombstone, forget, Intake, save } from '@hive-mind/core';
import { encodeNote, resolveProject, SAVED_BY_USER } from '@hive-mind/shim-core/internal';
import { expect, test } from 'vitest';
import { box } from '#testing/isolate';
import { daysAgo, open, stored } from '../../core/tests/kit';
import { mergeProjects } from '../src/projects/merge';

const noteIn = (project, text = 'Tabs.') => encodeNote({ ...SAVED_BY_USER, text, source: 'cli', project });

/** A merged project that holds "Tabs." under one of its keys, and has the other still to hear from. */
function merged(heldUnder = 'new') {
  const memory = open();
  const [old, renamed] = ['old', 'new'].map((name) => resolveProject(box.folder(name)));
  const [holder, other] = heldUnder === 'new' ? [renamed, old] : [old, renamed];
  const { id } = save(memory, noteIn(holder));
  save(memory, noteIn(other, 'Spaces.'));
  mergeProjects(memory, old, renamed);
  const intake = new Intake(memory, memory.globalPath);
  const imported = (timestamp_iso) => {
    const frame = noteIn(other);
    return intake.inBulk(() => intake.restored({ ...frame, metadata: { ...frame.metadata, timestamp_iso } }));
  };
  return { memory, id, other, imported };
}

test.each(['new', 'old'])('a note held under the %s key is not stored again under the other', (key) => {
  const { memory, id, other, imported } = merged(key);
  expect(imported(daysAgo(1))).toEqual({ id, outcome: 'duplicate' });
  save(memory, noteIn(other));
  expect(stored(memory).sort()).toEqual(['Spaces.', 'Tabs.']);
});

test.each(['new', 'old'])('a note forgotten under the %s key is not revived under the other', (key) => {
  const { memory, id, other, imported } = merged(key);
  forget(memory, [memory.require(id).record]);
  expect(imported(daysAgo(1))).toEqual({ id, outcome: 'removed' });
  save(memory, noteIn(other));
  expect(stored(memory)).toEqual(['Spaces.']);
});

test('but one that was saved after the forgetting is restored', () => {
  const { memory, id, imported } = merged();
  forget(memory, [memory.require(id).record]);
  expect(imported(daysAgo(-1)).outcome).toBe('added');
});

test('and so is one whose twin a merge removed', () => {
  const { memory, other } = merged();
  const intake = new Intake(memory, memory.globalPath);
  const kept = noteIn(other, 'Semicolons.');
  addTombstone(intake.store, noteIn(resolveProject(box.folder('new')), 'Semicolons.').id, 'compacted');
  expect(intake.inBulk(() => intake.restored(kept)).outcome).toBe('added');
});
