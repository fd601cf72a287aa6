import { resolveProject } from '@hive-mind/shim-core/internal';
import { describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { folderAt } from '#testing/memory';
import { newcomer } from '../src/context/audience';
import { serve } from '../src/engine';
import { drain } from '../src/ingest/drain';
import { explainHook } from '../src/reports/explain-hook';
import { daysAgo, found, open, recalled, shop, spoolTurn } from './kit';

const past = (days, prompt, reply?, fields = {}) =>
  spoolTurn(prompt, reply, { timestamp: daysAgo(days), sessionId: `day${days}`, ...fields });

describe('a later prompt', () => {
  const TASK = 'change the webhook retry backoff';

  function inSession(prompt) {
    past(9, 'why do deliveries pile up', 'The webhook retry uses a fixed backoff. I added jitter.');
    drain(open());
    const audience = { ...newcomer(resolveProject(shop())), host: 'codex', sessionId: 'day0' };
    return serve(folderAt(box.dataDir), { op: 'recall', audience, maxBytes: 2500, prompt })?.text;
  }

  it('gets the past of a topic that is new to its session, also if it is stored already', () => {
    past(0, 'tidy the footer', 'The footer has two columns now.');
    past(0, TASK);
    expect(inSession(TASK)).toContain('fixed backoff');
  });

  it('gets nothing on a topic that its session is deep in', () => {
    past(0, 'look at the webhook retry backoff', 'The webhook retry backoff doubles each time.');
    expect(inSession(TASK)).toBeUndefined();
  });

  it('gets nothing for a word that leans on the turn before, though a first prompt would', () => {
    past(0, 'tidy the footer', 'The footer has two columns now.');
    expect(inSession('jitter too')).toBeUndefined();
    expect(recalled('jitter too')).toContain('I added jitter');
  });

  it('gets a turn that holds all of its question, also when that is asked again', () => {
    past(0, 'where is the jitter of the backoff?', 'I cannot tell.');
    expect(inSession('where is the jitter of the backoff?')).toContain('I added jitter');
  });

  it('does not ask about the past merely by saying "again"', () => {
    past(0, 'tidy the footer', 'The footer has two columns now.');
    expect(inSession('ran it again, jitter is fine')).toBeUndefined();
  });

  it('gets an answer to a short question about the past', () => {
    past(0, 'tidy the footer', 'The footer has two columns now.');
    expect(inSession('why did we add jitter?')).toContain('I added jitter');
    expect(inSession('remind me why we added jitter')).toContain('I added jitter');
  });
});

it('gives a long plan a turn that holds much of it, and not one that holds a corner', () => {
  const names = (stem, count) =>
    Array.from({ length: count }, (_, at) => `${stem}${String.fromCharCode(97 + at)}x`).join(' ');
  past(9, 'list the parts', names('gear', 20));
  drain(open());
  expect(recalled(`${names('gear', 20)} ${names('cog', 8)}`)).toContain('gearax');
  expect(recalled(`geardx gearcx gearbx gearax ${names('cog', 24)}`)).toBeUndefined();
});

it('quotes two turns, and a third only if it is as good', () => {
  for (const [day, part] of ['signing', 'ordering', 'paging', 'logging', 'billing'].entries())
    past(day + 1, `The webhook retry needs ${part}.`);
  drain(open());
  expect(recalled('webhook retry').match(/^- /gm)).toHaveLength(3);
  expect(recalled('webhook retry signing and ordering').match(/needs \w+/g)).toEqual([
    'needs signing',
    'needs ordering',
  ]);
});

it('gives the last word on a topic to a question about what still holds', () => {
  for (const [day, part] of ['colours', 'fonts', 'avatars', 'scrolling'].entries())
    past(day + 9, `Quill editor ${part}`, `The Quill editor has new ${part}.`);
  past(
    1,
    'this is too heavy',
    'A plain textarea stands where the Quill editor was, and the bundle is half its old size.',
  );
  drain(open());
  expect(recalled('do we use the Quill editor?')).not.toContain('textarea');
  expect(recalled('do we still use the Quill editor?')).toContain('textarea');
});

it('lets no crowd of scripted runs bury a typed decision', () => {
  past(90, 'We decided that the nightly dependency audit skips dev packages.', 'Noted.');
  for (let run = 1; run <= 60; run++)
    past(
      run,
      `Run the nightly dependency audit of packages, build ${run}.`,
      'The nightly dependency audit passed.',
      { scripted: true },
    );
  expect(found(open(), 'nightly dependency audit').slice(0, 2).join()).toContain('skips dev');
  expect(recalled('what about the nightly dependency audit?')).toContain('skips dev');
});

it('lets no crowd of one typed request bury a decision', () => {
  past(90, 'We decided that the nightly dependency audit skips dev packages.', 'Noted.');
  for (let run = 1; run <= 60; run++)
    past(run, 'Run the nightly dependency audit of packages.', 'The nightly dependency audit passed.');
  expect(found(open(), 'nightly dependency audit').slice(0, 2).join()).toContain('skips dev');
});

it.each(['What was I working on yesterday?', 'what did we do last week?'])(
  'answers %j with those sessions',
  (prompt) => {
    past(40, 'yesterday I was working on the importer, and last week too', 'The importer is done.');
    past(prompt.includes('week') ? 7 : 1, 'speed up the invoice export', 'It streams its rows now.');
    const memory = open();
    drain(memory);
    expect(recalled(prompt)).toMatch(/^(?![\s\S]*importer)[\s\S]*invoice export/);
    expect(explainHook(memory, resolveProject(shop()), prompt)).toMatchObject({
      injects: true,
      reason: expect.stringContaining('their sessions'),
    });
  },
);

it.each([
  ['тёмная тема', 'Включи тёмную тему для панели'],
  ['миграция серверов', 'Мы отложили миграцию сервера'],
  ['темний режим', 'Ми відмовились від темного режиму'],
  ['dunkles Thema', 'Wir bleiben bei den dunklen Themen'],
  ['Datenbanken sichern', 'Die Datenbank wird nachts gesichert'],
  ['migraciones lentas', 'La migración es muy lenta'],
  ['configurações antigas', 'Remova a configuração antiga'],
  ['ciemny motyw', 'Nie chcemy ciemnego motywu'],
])('finds %j in %j', (query, text) => {
  past(1, text);
  past(2, 'Температура датчика');
  expect(found(open(), query)).toEqual([text]);
});

it('cuts no endings off the words of an English sentence', () => {
  past(1, 'The dock is on the left of the screen.');
  expect(found(open(), 'docker')).toEqual([]);
});
