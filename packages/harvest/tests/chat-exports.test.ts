import { describe, expect, test } from 'vitest';
import { box } from '#testing/isolate';
import { parseLocalDate } from '../src/chats/local-date';
import {
  at,
  chatGpt,
  claude,
  gptConversation,
  gptMessage,
  harvested,
  json,
  perplexity,
  SAID,
  START,
  TURNS,
  takeoutHtml,
  takeoutJson,
  workbook,
  zip,
} from './exports-kit';

const file = (content, name = 'export.json') =>
  box.write(name, typeof content === 'string' || Buffer.isBuffer(content) ? content : json(content));
const LATER = ['What about ordering?', 'One queue for each table.'];

describe.each([
  ['chatgpt', 'conversations.json', (turns) => json([chatGpt(turns.flat())])],
  ['claude-ai', 'conversations.json', (turns) => json([claude(turns.flat())])],
  ['perplexity', 'conversations-20250602_130405-ab.json', (turns) => json(perplexity(turns))],
  ['gemini-takeout', 'Takeout/My Activity/Gemini Apps/MyActivity.json', (turns) => json(takeoutJson(turns))],
  ['gemini-takeout', 'Takeout/My Activity/Gemini Apps/MyActivity.html', takeoutHtml],
])('%s as %s', (source, name, write) => {
  const clean = write(TURNS);

  test('gives the same frames however it was saved', async () => {
    const { frames, texts } = await harvested(file(clean, 'anything.bin'));
    expect(texts).toEqual(SAID);
    expect(frames[0]).toMatchObject({
      host: source,
      project: `source:${source}`,
      created_at: at(0),
      role: 'user',
    });
    expect(frames[0].labels.title).toMatch(/queue/i);
    expect([frames[1].parent, frames[3].parent]).toEqual([frames[0].id, frames[2].id]);

    const companions = {
      'user.json': '{"email":"a@example.com"}',
      'notes.md': '# An attachment\n\nNot a chat.',
    };
    for (const [path, body] of Object.entries({ [name]: clean, ...companions }))
      box.write(`unpacked/${path}`, body);
    const forms = [
      box.path('unpacked'),
      file(`\ufeff${clean.replaceAll('\n', '\r\n')}`, 'windows'),
      file(Buffer.from(`\ufeff${clean}`, 'utf16le'), 'utf16'),
      file(zip({ [name]: clean, ...companions }), 'renamed.dat'),
      file(zip({ [`é/${name}`]: clean, '__MACOSX/é/._x.json': '\0\x05\x16\x07' }, 0), 'mac.zip'),
      file(zip({ 'inner.zip': zip({ [name]: clean }) }), 'rezipped.zip'),
    ];
    for (const [index, form] of forms.entries())
      expect(await harvested(form, { dataDir: box.path(`store-${index}`) }), form).toMatchObject({
        frames,
        errors: 0,
      });
  });

  test('adds nothing twice, and only the new turns of a later export', async () => {
    await harvested(file(clean));
    expect(await harvested(file(clean))).toMatchObject({ added: 0, duplicates: 4 });
    const later = file(write([...TURNS, LATER, TURNS[1]]));
    expect(await harvested(later, { dryRun: true })).toMatchObject({ added: 4, duplicates: 4, texts: SAID });
    expect(await harvested(later)).toMatchObject({
      added: 4,
      duplicates: 4,
      texts: [...SAID, ...LATER, ...TURNS[1]],
    });
  });
});

describe('ChatGPT', () => {
  test('keeps what was visible, and says why it left out the rest', async () => {
    const parts = [
      { content_type: 'image_asset_pointer' },
      { content_type: 'audio_transcription', text: 'Spoken words' },
    ];
    const conversation = gptConversation('c1', [
      gptMessage('user', '', {
        content: { content_type: 'user_editable_context', user_profile: 'I am a baker' },
      }),
      gptMessage('user', 'Hidden', { metadata: { is_visually_hidden_from_conversation: true } }),
      gptMessage('user', '', { content: { content_type: 'multimodal_text', parts } }),
      gptMessage('system', 'Mid-chain'),
      gptMessage('assistant', '', { content: { content_type: 'thoughts', thoughts: [] } }),
      gptMessage('assistant', 'search("x")', { recipient: 'web' }),
      gptMessage('tool', 'Results'),
      gptMessage(
        'assistant',
        'Ask \ue200entity\ue202["people","Ada",0]\ue201. \ue200cite\ue202turn0search1\ue201\n:::writing{id="1"}\nDear Ada\n:::',
        { create_time: null },
      ),
    ]);
    conversation.mapping.retry = {
      parent: 'm2',
      message: gptMessage('assistant', 'Abandoned', { create_time: 2e9 }),
    };
    const result = await harvested(file([{ id: 'none', title: 'No mapping' }, conversation]));
    expect(result.texts).toEqual(['Spoken words', 'Ask Ada.\nDear Ada']);
    expect(result.frames[1].created_at).toBe(at(2));
    expect(result.reasons).toEqual({
      'conversations with no messages': 1,
      'hidden context, such as custom instructions': 3,
      'tool calls, their output and reasoning': 3,
      'on an abandoned branch': 1,
    });
  });

  test('leaves out every kind of tool output, and a chat that is not to be remembered', async () => {
    const types = 'code execution_output tether_quote tether_browsing_display system_error reasoning_recap';
    const noise = types
      .split(' ')
      .map((content_type) => gptMessage('assistant', '', { content: { content_type, text: 'Noise' } }));
    const [prompt, reply] = TURNS[0];
    const archived = gptConversation('c1', [
      gptMessage('user', prompt),
      ...noise,
      gptMessage('assistant', 'Reasoning', { channel: 'analysis' }),
      gptMessage('assistant', 'Dropped', { weight: 0 }),
      gptMessage('assistant', reply, { channel: 'final', metadata: null }),
    ]);
    const { texts, skipped } = await harvested(
      file([
        { ...archived, is_archived: true },
        { ...chatGpt(LATER, 'c2'), is_do_not_remember: true },
      ]),
    );
    expect([texts, skipped]).toEqual([TURNS[0], 9]);
  });

  test('follows an edit that is showing, though it is older, and takes a chat saved alone', async () => {
    const conversation = chatGpt();
    conversation.mapping.edit = {
      parent: 'm1',
      message: gptMessage('user', 'Later edit', { create_time: 2e9 }),
    };
    for (const [id, node] of Object.entries(conversation.mapping))
      node.children = Object.keys(conversation.mapping).filter(
        (key) => conversation.mapping[key].parent === id,
      );
    expect((await harvested(file(conversation))).texts).toEqual(SAID);
    const later = await harvested(file([{ ...conversation, current_node: 'edit' }]));
    expect(later).toMatchObject({ added: 1, duplicates: 2 });
  });

  test.each([START, String(START / 1000), at(0), at(0).slice(0, -1)])(
    'reads %s as a time',
    async (create_time) => {
      const chat = gptConversation('c1', [gptMessage('user', 'When?', { create_time })]);
      const { frames } = await harvested(file([{ ...chat, create_time: null }]));
      expect(frames[0].created_at).toBe(at(0));
    },
  );

  test('keeps characters that straddle chunks, however they are escaped', async () => {
    const text = 'Größe 缓存 🐝 '.repeat(1000).trim();
    const plain = json([chatGpt(Array(8).fill(text))]);
    const escaped = plain.replace(
      /[^\n -~]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
    for (const [index, content] of [plain, escaped].entries())
      expect((await harvested(file(content), { dataDir: box.path(`store-${index}`) })).texts).toEqual(
        Array(8).fill(text),
      );
  });

  test('reads every shard, past broken conversations and loops', async () => {
    const looped = chatGpt(['Loop?', 'Loop.'], 'c3');
    looped.mapping.root.parent = 'm1';
    const shards = {
      'conversations-000.json': json([7, { mapping: 'broken' }, { ...chatGpt(), current_node: null }]),
      'conversations-001.json': json([looped]),
    };
    const result = await harvested(file(zip(shards)));
    expect(result).toMatchObject({ texts: [...SAID, 'Loop?', 'Loop.'], errors: 2, failures: [] });
    expect(result.problems[1]).toMatch(/conversations-000.json, conversation 2: its "mapping"/);
  });
});

test("Claude.ai: the latest branch, with artifacts and pastes but not the model's reasoning", async () => {
  const message = (uuid, parent_message_uuid, sender, minute, more) => ({
    uuid,
    parent_message_uuid,
    sender,
    created_at: at(minute),
    ...more,
  });
  const content = [
    { type: 'thinking', thinking: 'Hmm' },
    { type: 'text', text: 'Here it is.' },
    { type: 'tool_use', name: 'artifacts', input: { content: 'print(1)' } },
    { type: 'tool_result', content: [{ type: 'text', text: 'OK' }] },
  ];
  const chat_messages = [
    message('a', 'root', 'human', 0, { text: '', attachments: [{ extracted_content: 'A long paste' }] }),
    message('b', 'a', 'assistant', 1, { text: 'First try' }),
    message('c', 'a', 'assistant', 2, { text: 'Hmm Here it is.', content }),
    message('d', 'c', 'human', 3, { text: 'Thanks', content: [] }),
  ];
  const files = {
    'conversations.json': json([
      { uuid: 'empty', chat_messages: [] },
      { uuid: 'c1', chat_messages },
    ]),
    'projects/p.json': json({ prompt_template: 'Be brief', docs: [] }),
  };
  expect((await harvested(file(zip(files)))).texts).toEqual([
    'A long paste',
    'Here it is.\n\nprint(1)',
    'Thanks',
  ]);
});

test('Claude.ai: text or blocks alone, a voice note, and date ranges that overlap', async () => {
  const chat = claude([...SAID, ...LATER]);
  const [first, second, third, fourth] = chat.chat_messages;
  first.text = '';
  second.content = [
    { type: 'thinking', thinking: 'Weigh them.' },
    { type: 'tool_use', name: 'web_search' },
  ];
  second.text = `Weigh them.\n\`\`\`\nThis block is not supported on your current device yet.\n\`\`\`\n${second.text}`;
  third.content[0].type = 'voice_note';
  fourth.content = [{ type: 'tool_use', name: 'create_file', input: { file_text: fourth.text } }];
  const range = (from, to) =>
    file(
      zip({
        'conversations.json': json([{ ...chat, chat_messages: chat.chat_messages.slice(from, to) }]),
        'users.json': json([{ uuid: 'u', full_name: 'Ada' }]),
        'projects.json': json([
          { uuid: 'p', prompt_template: '', docs: [{ filename: 'a.md', content: 'A' }] },
        ]),
        'memories.json': json([{ conversations_memory: 'Likes tea.' }]),
      }),
    );
  expect((await harvested(range(0, 4))).texts).toEqual(SAID);
  expect(await harvested(range(2, 6))).toMatchObject({ added: 2, duplicates: 2, texts: [...SAID, ...LATER] });
});

describe('Gemini', () => {
  test('finds its file among other products, under translated names, zipped or not', async () => {
    const [answered, other] = takeoutJson(TURNS, { prefix: '送信したメッセージ: ', header: 'Gemini アプリ' });
    const parts = ['Three,', 'with backoff.'].map((text) => ({ html: `<p>${text}</p>` }));
    const files = {
      'Takeout/マイ アクティビティ/Gemini アプリ/マイアクティビティ.json': json([
        {
          ...answered,
          safeHtmlItem: parts,
          subtitles: [{ name: '添付ファイル 1 件' }],
          attachedFiles: ['a.txt'],
        },
        other,
      ]),
      'Takeout/マイ アクティビティ/Gemini アプリ/a.txt': 'An attachment.',
      'Takeout/マイ アクティビティ/検索/マイアクティビティ.json': json(
        takeoutJson([['pizza']], { header: '検索' }),
      ),
    };
    for (const [name, content] of Object.entries(files)) box.write(name, content);
    for (const form of [box.path('Takeout'), file(zip(files))])
      expect((await harvested(form)).texts).toEqual([...SAID.slice(0, 3), 'Three,\n\nwith backoff.']);
  });

  test.each(['Asked ', 'Live Prompt '])('takes "%s" for a prompt, and not other activity', async (prefix) => {
    const others = ['Used an Assistant feature', 'Created Gemini Canvas titled Plan'].map((title) => ({
      ...takeoutJson()[0],
      title,
    }));
    expect(await harvested(file([...others, ...takeoutJson(TURNS, { prefix })]))).toMatchObject({
      texts: SAID,
      skipped: 2,
    });
  });

  test.each([
    ['ja', '送信したメッセージ: ', 'Gemini アプリ'],
    ['de', 'Eingegebener Prompt: ', 'Gemini-Apps'],
    ['fr', 'Prompt\u00a0: ', 'Applications Gemini'],
    ['ru', 'Отправлен запрос: ', 'Приложения Gemini'],
    ['pl', 'Zapytano\u00a0', 'Aplikacje z Gemini'],
  ])('in %s, HTML and JSON hold the same turns', async (locale, prefix, header) => {
    const extra = 'Attached 1 file.<br>- <a href="a.png">a.png</a><br>';
    expect((await harvested(file(takeoutHtml(TURNS, { locale, prefix, header, extra })))).texts).toEqual(
      SAID,
      START,
    );
    expect(await harvested(file(takeoutJson(TURNS, { prefix, header })))).toMatchObject({
      added: 0,
      duplicates: 4,
    });
  });

  test("takes no word of a lone prompt for its language's prefix", async () => {
    expect((await harvested(file(takeoutJson([TURNS[0]], { prefix: '' })))).texts).toEqual(TURNS[0]);
  });

  test('reads the dates of many languages', () => {
    const locales =
      'en en-GB en-AU de fr fr-CA es pt pt-PT it nl pl hr cs ru uk tr sv da fi hu el ja ko zh zh-TW vi th id hi bn ar ar-EG he bg ca gl zh-HK mr ml';
    for (const locale of locales.split(' ')) {
      const format = new Intl.DateTimeFormat(locale, {
        dateStyle: 'medium',
        timeStyle: 'long',
        timeZone: 'America/St_Johns',
      });
      for (let month = 0; month < 12; month++) {
        const time = Date.UTC(2025, month, 3 + month, 2 * month + 1, 4, 5);
        expect(parseLocalDate(format.format(time)), `${locale} ${format.format(time)}`).toBe(time);
      }
    }
    expect(parseLocalDate('Jun 2, 2025, 12:00:00\u202fAM\u00a0PDT')).toBe(Date.UTC(2025, 5, 2, 7));
    expect(parseLocalDate('2025. 6. 2. 오후 9시 4분 5초 KST')).toBe(Date.UTC(2025, 5, 2, 12, 4, 5));
    expect(parseLocalDate('Meet at 10:00:00 tomorrow')).toBeUndefined();
  });

  test('groups by silence, keeps unanswered prompts, and knows turns whose chat lost its start', async () => {
    const feedback = { header: 'Gemini Apps', title: 'Gave feedback: Good response', time: at(500) };
    const records = [feedback, ...takeoutJson([['Anyone there?']], { from: 300 }), ...takeoutJson()];
    const { frames, texts, reasons } = await harvested(file(records));
    expect(texts).toEqual(['Anyone there?', ...SAID]);
    expect(new Set(frames.map(({ session_id }) => session_id)).size).toBe(2);
    expect(reasons).toEqual({ 'activity other than a prompt': 1 });
    expect(await harvested(file(records.slice(0, -1)))).toMatchObject({ added: 0 });
  });

  test.each(['Prompted ', 'Prompted'])(
    'keeps the answer to a file that was sent alone, titled "%s"',
    async (title) => {
      const turns = [TURNS[0], ['', 'It is a receipt.'], ['', 'It is a map.']];
      const records = takeoutJson([...turns, ['']]).map((record) =>
        record.title === 'Prompted ' ? { ...record, title } : record,
      );
      const { frames, texts } = await harvested(file(records));
      expect(texts).toEqual([...TURNS[0], 'It is a receipt.', 'It is a map.']);
      expect(frames.map(({ parent }) => Boolean(parent))).toEqual([false, true, false, false]);
      const extra = 'Attached 1 file.<br>- <a href="a.png">a.png</a><br>';
      expect(await harvested(file(takeoutHtml(turns, { extra })))).toMatchObject({ added: 0, duplicates: 4 });
    },
  );

  test('takes a thread from its link, and keeps code and tables', async () => {
    const answer = 'See</p><pre><code>a_b &lt; 1</code></pre><table><tr><td>x</td><td>y</td></tr></table><p>';
    const page = takeoutHtml([['Code?', answer]]).replace(
      '<b>Products',
      '<a href="https://gemini.google.com/app/9f3c">Open</a><b>Products',
    );
    const { frames } = await harvested(file(page));
    expect(frames[1]).toMatchObject({ session_id: '9f3c', content: 'See\n\n```\na_b < 1\n```\n\n| x | y |' });
  });
});

test('Perplexity: citations go, and indexes stay', async () => {
  const thread = perplexity([['How?', 'Read rows[0] or `rows[1]` first.']]);
  expect((await harvested(file(thread))).texts).toEqual(['How?', 'Read rows[0] or `rows[1]` first.']);
});

test('Perplexity: a workbook that was edited is read, but no date in it is guessed', async () => {
  const row = (id, created) => [id, created, SAID[0], json({ answer: SAID[1] })];
  const Conversations = [
    ['My threads'],
    ['uuid', 'Created', 'Title', 'Output str'],
    row('a', at(0)),
    row('b', '01/02/2025'),
  ];
  expect(await harvested(file(workbook({ Conversations })))).toMatchObject({
    texts: TURNS[0],
    problems: [expect.stringContaining('not 01/02/2025')],
  });
});

test('Perplexity: the workbook and both extensions agree with the official export', async () => {
  const older = {
    metadata: { thread_id: 'c1' },
    conversations: TURNS.map(([query, answer]) => ({
      uuid: 'x',
      query,
      answer,
      timestamp: at(9),
      sources: [],
    })),
  };
  const newer = {
    entries: TURNS.map(([query_str, answer]) => ({
      context_uuid: 'c1',
      query_str,
      blocks: [{}, { markdown_block: { chunks: [answer, '[3]'] } }],
    })),
  };
  const sheets = workbook({
    Conversations: [
      ['UUID', 'CREATED', 'TITLE', 'OUTPUT_STR'],
      ['c1', '2025-06-02 13:04:05', SAID[0], json({ answer: SAID[1] })],
    ],
    Memory: [
      ['MEMORY_KEY', 'MEMORY_VALUE', 'IS_DELETED', 'IS_FORGOTTEN'],
      ['job', 'Runs a café', 'false', 'false'],
      ['old', 'Lived in Rome', 'false', 'true'],
    ],
  });
  const first = await harvested(file(zip({ 'user-data-1.xlsx': sheets })));
  expect(first.texts).toEqual([SAID[0], SAID[1], 'Runs a café']);
  expect(first.frames[0].created_at).toBe(at(0));
  expect(await harvested(file(perplexity()))).toMatchObject({ added: 2, duplicates: 2 });
  const extension = zip({
    'a.zip': zip({ 'perplexity_a.json': json(older) }),
    'perplexity_b.json': json(newer),
  });
  expect(await harvested(file(extension))).toMatchObject({ added: 0, duplicates: 8 });
});
