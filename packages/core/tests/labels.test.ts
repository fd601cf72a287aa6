import { frameOfRecord, resolveProject, sealFrame } from '@hive-mind/shim-core/internal';
import { expect, test } from 'vitest';
import { box } from '#testing/isolate';
import { folderAt } from '#testing/memory';
import { changeSettings } from '../src/change-settings';
import { newcomer } from '../src/context/audience';
import { serve } from '../src/engine';
import { drain } from '../src/ingest/drain';
import { note, open, shop, spoolTurn } from './kit';

test('labels are stored, and survive the way from a record back to a frame', () => {
  const labels = { gateway: 'home', channel: 'telegram' };
  const [prompt] = spoolTurn('Which port does the shop use?', undefined, { labels });
  const memory = open();
  drain(memory);
  const { record } = memory.require(prompt.id);
  expect(record.labels).toEqual(labels);
  expect(sealFrame(frameOfRecord(record), record).metadata.labels).toEqual(labels);
});

test('a skill gives its id and its lineage', () => {
  const memory = open();
  const id = note(memory, 'How to deploy', {
    kind: 'skill',
    labels: { skill_id: 'deploy', skill_lineage: 'one two' },
  });
  expect(memory.require(id).record).toMatchObject({
    frame_type: 'skill',
    skill_id: 'deploy',
    skill_lineage: ['one', 'two'],
  });
});

test('a host that recalls from all projects reads those that are neither excluded nor kept from its host', () => {
  for (const name of ['open', 'excluded', 'limited']) {
    spoolTurn(`We decided to use ${name}db for billing.`, undefined, { cwd: box.folder(name) });
  }
  drain(open());
  changeSettings(box.dataDir, () => ({
    recall_all_projects: ['openclaw'],
    exclude: ['excluded'],
    project_hosts: { limited: ['codex'] },
  }));
  const briefed = (host) => {
    const audience = { ...newcomer(resolveProject(shop())), host };
    return serve(folderAt(box.dataDir), { op: 'brief', audience, maxBytes: 6000 })?.text;
  };
  expect(briefed('gemini')).toBeUndefined();
  expect(briefed('openclaw').match(/\w+db(?= for)/g)).toEqual(['opendb']);
});
