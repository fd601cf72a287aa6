// One short history, written out in the shape of each service's export.

import { HISTORIES } from '@hive-mind/cli';
import { allRecords } from '@hive-mind/core';
import { resolveProject } from '@hive-mind/shim-core/internal';
import { strToU8, zipSync } from 'fflate';
import { box } from '#testing/isolate';
import { openAsUser } from '#testing/memory';
import { harvestRequested } from '../src/harvest';

export const START = Date.UTC(2025, 5, 2, 13, 4, 5);
export const at = (minutes) => new Date(START + minutes * 60_000).toISOString();
export const TURNS = [
  ['Which queue suits the café app?', 'Use RabbitMQ with a dead_letter exchange.'],
  ['And retries?\nKeep it short.', 'Three, with backoff.'],
];
export const SAID = TURNS.flat();

export const zip = (files, level = 6) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(
        Object.entries(files).map(([name, body]) => [name, typeof body === 'string' ? strToU8(body) : body]),
      ),
      { level },
    ),
  );
export const json = (value) => JSON.stringify(value, null, 1);

export async function harvested(targets, { dryRun = false, dataDir = box.dataDir, ...request } = {}) {
  const memory = openAsUser(dataDir, { readOnly: dryRun });
  try {
    const here = resolveProject(box.folder('shop'));
    const summary = await harvestRequested(memory, HISTORIES, {
      targets: [targets].flat(),
      here,
      ...request,
    });
    const frames = [...allRecords(memory.allViews())];
    return { ...summary, frames, texts: frames.map(({ content }) => content) };
  } finally {
    memory.close();
  }
}

export const gptMessage = (role, text, more = {}) => ({
  author: { role },
  content: { content_type: 'text', parts: [text] },
  recipient: 'all',
  ...more,
});

/** A chain of messages under an empty root. */
export function gptConversation(id, messages) {
  const mapping = { root: { id: 'root', message: null, parent: null } };
  let parent = 'root';
  messages.forEach((message, index) => {
    const node = `m${index}`;
    mapping[node] = {
      id: node,
      parent,
      message: { id: node, create_time: START / 1000 + index * 60, ...message },
    };
    parent = node;
  });
  return { id, title: 'Queues', create_time: START / 1000, mapping, current_node: parent };
}

export const chatGpt = (said = SAID, id = 'c1') =>
  gptConversation(
    id,
    said.map((text, index) => gptMessage(index % 2 ? 'assistant' : 'user', text)),
  );

export const claude = (said = SAID) => ({
  uuid: 'c1',
  name: 'Queues',
  created_at: at(0),
  chat_messages: said.map((text, index) => ({
    uuid: `m${index}`,
    sender: index % 2 ? 'assistant' : 'human',
    text,
    content: [{ type: 'text', text }],
    created_at: at(index),
  })),
});

export const perplexity = (turns = TURNS) => ({
  conversations: [
    {
      context_uuid: 'c1',
      context_title: turns[0][0],
      entries: turns.map(([query, answer], index) => ({
        entry_uuid: `e${index}`,
        query,
        answer: `${answer}[1][2]`,
        created_at: at(index),
      })),
    },
  ],
});

export const takeoutJson = (turns = TURNS, { prefix = 'Prompted ', header = 'Gemini Apps', from = 0 } = {}) =>
  turns
    .map(([prompt, answer], index) => ({
      header,
      title: prefix + prompt,
      time: at(from + index).replace('.000', '.345'),
      products: [header],
      ...(answer && { safeHtmlItem: [{ html: `<p>${answer}</p>` }] }),
    }))
    .reverse();

export function takeoutHtml(
  turns = TURNS,
  { prefix = 'Prompted&nbsp;', header = 'Gemini Apps', locale = 'en', extra = '' } = {},
) {
  const format = new Intl.DateTimeFormat(locale, {
    dateStyle: 'medium',
    timeStyle: 'long',
    timeZone: 'Asia/Kolkata',
  });
  const cells = turns.map(
    ([prompt, answer], index) =>
      `<div class="outer-cell mdl-cell"><div class="mdl-grid"><div class="header-cell mdl-cell"><p>${header}<br></p></div>` +
      `<div class="content-cell mdl-cell">${prefix}${prompt.replaceAll('\n', '<br>')}<br>${extra}${format.format(new Date(at(index)))}<br><p>${answer}</p></div>` +
      `<div class="content-cell mdl-typography--caption"><b>Products:</b><br>${header}<br></div></div></div>`,
  );
  const style = '.mdl-cell{margin:8px}\n'.repeat(4000);
  return `<html><head><title>My Activity</title><style>${style}</style></head><body><div class="mdl-grid">${cells.reverse().join('\n')}</div></body></html>`;
}

export function workbook(sheets) {
  const names = Object.keys(sheets);
  const cell = (text, column, row) =>
    `<c r="${'ABCDEFG'[column]}${row + 1}" t="inlineStr"><is><t>${text}</t></is></c>`;
  const sheet = (rows) =>
    `<worksheet><sheetData>${rows.map((cells, row) => `<row r="${row + 1}">${cells.map((text, column) => cell(text, column, row)).join('')}</row>`).join('')}</sheetData></worksheet>`;
  const schema = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  return zip({
    'docProps/app.xml': '<Properties/>',
    'xl/workbook.xml': `<workbook xmlns:r="${schema}"><sheets>${names.map((name, index) => `<sheet name="${name}" sheetId="${index + 1}" r:id="r${index}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${names.map((_, index) => `<Relationship Id="r${index}" Type="${schema}/worksheet" Target="worksheets/sheet${index}.xml"/>`).join('')}</Relationships>`,
    ...Object.fromEntries(
      names.map((name, index) => [`xl/worksheets/sheet${index}.xml`, sheet(sheets[name])]),
    ),
    '[Content_Types].xml': '<Types/>',
  });
}
