import { join } from 'node:path';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { claudeCode, codex, putOnPath } from './drivers';
import { startModel } from './mock-model';
import { openTerminal } from './terminal';

const options = ['Euro', 'Yen'].map((label) => ({ label, description: label }));
const QUESTION = { question: 'Which currency?', header: 'Currency', options };
const COMMANDS = ['cat totals.txt', 'touch totals.txt', 'cat totals.txt'];
const FAILURE =
  'failure: Failed: cat totals.txt\ncat: totals.txt: No such file or directory\nIt passed after:\nran touch totals.txt';
const REWOUND = ['undone prompt: We decided to use Cassandra', 'undone reply: Cassandra it is.'];
const AFTER_REWIND = ['prompt: Use Postgres', 'reply: Postgres it is.'];

const stored = () =>
  box.frames().map(({ undone, kind, content }) => `${undone ? 'undone ' : ''}${kind}: ${content}`);
const untilStored = (line) => expect.poll(stored, { timeout: 60_000, interval: 500 }).toContain(line);

async function begin(driver) {
  const [model, shop] = [await startModel(), box.repo('shop')];
  putOnPath(driver);
  driver.configure?.(model);
  expect(box.command('hive-mind', ['install', driver.id, '--no-mcp']).code).toBe(0);
  await driver.approve?.(model, shop);
  return { model, shop };
}

function expectNothingToHarvest(shop) {
  expect(box.cli(['harvest', '--json']).json).toMatchObject({ added: 0, errors: 0 });
  expect(box.cli(['briefing'], { cwd: shop }).stdout).not.toContain('Cassandra');
}

it('records an answer, a refusal, a mended failure and a rewind in the real Claude Code', async () => {
  const { model, shop } = await begin(claudeCode);
  const ui = openTerminal(claudeCode, model, shop, [
    '--permission-mode',
    'default',
    '--allowedTools',
    'Bash',
  ]);
  model.script.push(
    { tool: 'AskUserQuestion', input: { questions: [{ ...QUESTION, multiSelect: false }] } },
    { tool: 'Write', input: { file_path: join(shop, 'cart.js'), content: 'x' } },
    ...COMMANDS.map((command) => ({ tool: 'Bash', input: { command } })),
    ...['Built.', 'Cassandra it is.', 'Postgres it is.'].map((say) => ({ say })),
  );
  await ui.shows('for shortcuts');
  await ui.say('Build the cart.');
  await ui.shows('enter to select');
  await ui.press('Enter');
  await ui.shows('Do you want to create');
  await ui.press('Down', 'Down', 'Tab');
  await ui.say('keep it in basket.js');
  await untilStored('reply: Built.');
  await ui.say('We decided to use Cassandra');
  await untilStored('reply: Cassandra it is.');
  await ui.say('/rewind');
  await ui.shows('(current)');
  await ui.press('Up', 'Enter');
  await ui.shows('Restore conversation');
  await ui.press('Enter');
  await ui.shows(/❯\sWe decided to use Cassandra\n─/);
  await ui.press('C-u');
  await ui.say('Use Postgres');
  await untilStored('reply: Postgres it is.');

  expect(stored()).toEqual([
    'prompt: Build the cart.',
    'answer: > Which currency?\nEuro',
    'refusal: keep it in basket.js',
    FAILURE,
    'reply: Built.',
    ...REWOUND,
    ...AFTER_REWIND,
  ]);
  expect(box.frames().flatMap(({ files = [] }) => files)).toEqual([]);
  expectNothingToHarvest(shop);
});

it('records an answer, a mended failure, a rewind and an interrupted turn in the real Codex', async () => {
  const { model, shop } = await begin(codex);
  const ui = openTerminal(codex, model, shop, ['-s', 'danger-full-access']);
  const ask = { tool: 'request_user_input', input: { questions: [{ ...QUESTION, id: 'currency' }] } };
  model.script.push(
    ask,
    ...COMMANDS.map((cmd) => ({ tool: 'exec_command', input: { cmd } })),
    ...['Built.', 'Cassandra it is.', 'Postgres it is.'].map((say) => ({ say })),
    ask,
    { tool: 'exec_command', input: { cmd: 'sleep 100', yield_time_ms: 30_000 } },
  );
  await ui.shows('Use existing model');
  await ui.press('Down', 'Enter');
  await ui.shows('for shortcuts');
  // It asks questions only in plan mode.
  await ui.say('/plan Build the cart.');
  await ui.shows('enter to submit answer');
  await ui.press('Enter');
  await untilStored('reply: Built.');
  await ui.say('We decided to use Cassandra');
  await untilStored('reply: Cassandra it is.');
  await ui.press('Escape', 'Escape');
  await ui.shows('rewind');
  await ui.press('Enter');
  await ui.shows('Conversation reverted');
  await ui.press('C-u');
  await ui.say('Use Postgres');
  await untilStored('reply: Postgres it is.');
  await ui.say('Once more.');
  await ui.shows('enter to submit answer');
  await ui.press('Down', 'Enter');
  await ui.shows('sleep 100');
  await ui.press('Escape');
  await untilStored('answer: > Which currency?\nYen');

  expect(stored()).toEqual([
    'prompt: Build the cart.',
    'answer: > Which currency?\nEuro',
    FAILURE,
    'reply: Built.',
    ...REWOUND,
    ...AFTER_REWIND,
    'prompt: Once more.',
    'answer: > Which currency?\nYen',
  ]);
  expectNothingToHarvest(shop);
});
