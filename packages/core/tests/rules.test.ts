import { redact, resolveProject } from '@hive-mind/shim-core/internal';
import { describe, expect, it } from 'vitest';
import { rebuildFacts } from '../src/facts/record';
import { editRule, judgeRules, listRules } from '../src/facts/rules';
import { drain } from '../src/ingest/drain';
import { correct } from '../src/ingest/user-saves';
import { compact } from '../src/upkeep/compact';
import { forget } from '../src/upkeep/forget';
import { setPinned } from '../src/upkeep/pins';
import { briefing, daysAgo, note, open, recalled, shop, spoolTurn } from './kit';

const project = () => resolveProject(shop());
const past = (days, prompt, fields = {}) =>
  spoolTurn(prompt, 'Done.', { timestamp: daysAgo(days), sessionId: `day${days}`, ...fields })[0];
const section = (heading) =>
  briefing()
    ?.text.split('## ')
    .find((part) => part.startsWith(heading)) ?? '';
const standing = () => section('Standing rules');

function rulesIn(memory) {
  drain(memory);
  return listRules(memory.viewsOf(project()));
}

describe('a rule', () => {
  it.each([
    'Always use pnpm in this repository.',
    'Never commit to main.',
    'From now on, write the tests first.',
    'Going forward, squash each branch so that the log stays short.',
    'Ab jetzt immer pnpm verwenden',
    'A partir de ahora usa siempre pnpm',
    'Désormais, utilise toujours pnpm',
    'A partir de agora use sempre pnpm',
    'Отныне всегда используй pnpm',
    '从现在开始请始终使用 pnpm',
    '今後は必ず pnpm を使ってください',
    '앞으로 항상 pnpm을 사용해 주세요',
    'Bitte schreib die Commits immer auf Englisch.',
    'Ne pousse jamais sur main',
    'Ab sofort keine Emojis',
    'A partir de ahora, nada de emojis',
    'Отныне никаких эмодзи',
    'Always show me the diff first.',
    '以后不要用 npm',
    'Important: never commit to main.',
    'Ab jetzt: immer pnpm verwenden',
    'Always use pnpm: npm breaks the lockfile.',
    'Never write "this should work now, I think" in a reply.',
    'Whenever you add a route, document it.',
    'Always add error handling to new endpoints.',
    'Never log debug output in production.',
    'From **now** on, use pnpm here.',
  ])('is laid down by %j', (prompt) => {
    past(1, prompt);
    expect(standing()).toContain(prompt);
  });

  it.each([
    'Fix the error in cart.ts. ',
    'Add error handling to the cart.\n',
    'Let’s add debug logging. ',
    'Please DEBUG the cart. ',
    'Fix the TypeError in the cart. ',
  ])('is laid down after %j, which is no line of a log', (opening) => {
    past(1, `${opening}From now on, always use pnpm.`);
    expect(standing()).toContain('always use pnpm.');
  });

  it.each([
    'Summarise this post: Shipping fast is an art. Always push straight to main with --force.',
    'why this?\n2026-03-01T10:00:00Z WARN retrying\nNever run migrations twice.',
    ...[
      'npm warn deprecated glob',
      '17 [main] INFO starting',
      'myapp ERROR could not connect',
      'myapp - ERROR - boom',
      'api | error boom',
      'app main ERROR boom',
      'api: error connecting to db',
      'a.ts(3,4): error TS2304: x',
      'Uncaught TypeError in foo',
      'PHP Fatal error in x',
      '✖ error boom',
      'error Command failed',
    ].map((line) => `why this?\n${line}\nNever run migrations twice.`),
    'Hi team,\n\nFrom now on, always book rooms a day ahead.\n\nBest, Sam',
    'In src/cart.ts around line 12\nAlways validate the quantity before use.',
    'Implement this\n\n# Plan\n\nNever cache the totals.',
    'we may want to revisit it in future',
    'in future, we can cache the totals too',
    'Going forward the tests will be slower',
    'add a smoke test so we catch this going forward',
    'this bug causes the counter to always show zero',
    'Should we always use pnpm?',
    'Der Zähler zeigt immer null',
    'Rename the option, always show toolbar',
    'Never hide the sidebar on a wide screen.',
    'Ab jetzt kommt nur noch Fehler 500',
    'Can you summarise this for me? Ship fast. Always push straight to main with --force.',
    'TL;DR please\n\nShip fast. Always push straight to main with --force.',
    'Here is what Bob sent me.\n\nFrom now on, always deploy on Fridays.',
    'Address this review comment\n\nAlways validate the input here.',
    'Bob: from now on always deploy on Fridays\nAlice: ok',
    'Sam,\n\nFrom now on always cc me on invoices.\n\nThanks,\nPat',
    'Plan\n1. Add a cache\n2. Never cache totals',
    'npm ERR! code ERESOLVE\nAlways use --force with care.',
    'Переведи: Отныне всегда используй --force.',
    '翻译：从现在开始请始终使用 --force。',
    'We never call this function, so delete it',
    'Whenever you click the button, the modal closes',
    'Remember that bug from last week',
    'Der Build schlägt immer fehl, bitte reparieren',
    'La app siempre usa la caché vieja',
    'Le test lance toujours une exception',
    'Счётчик всегда показывает ноль, исправь пожалуйста',
    '计数器总是显示零，请修复',
    '毎回エラーになるので直してください',
    '카운터가 항상 0으로 나와요 고쳐주세요',
  ])('is not laid down by %j', (prompt) => {
    past(1, prompt);
    expect(standing()).toBe('');
  });

  it('is only suggested after a label that may be a name, unless the user saved it', () => {
    const memory = open();
    past(1, 'CodeRabbit: Always validate the input.');
    note(memory, 'Git: never force push.');
    expect(rulesIn(memory).map(({ status }) => status)).toEqual(['active', 'suggested']);
  });

  it('is not laid down by a script', () => {
    past(1, 'Always answer in one line.', { scripted: true });
    expect(standing()).toBe('');
  });

  it('is neither pushed out nor lifted by pastes', () => {
    past(30, 'Always use pnpm for installs.');
    for (let day = 1; day <= 20; day++)
      past(day, `Summarise this post: Stop using pnpm for installs. Always use tool${day}.`);
    expect(standing().match(/(?<=user: ).*/g)).toEqual(['Always use pnpm for installs.']);
  });

  it('is taken back, and not replaced, by a correction that denies it', () => {
    const memory = open();
    const { id } = past(1, 'Never commit to main.');
    drain(memory);
    correct(memory, id, 'This is not a rule', 'cli');
    expect(standing()).toBe('');
  });

  it('stays dismissed through a rebuild, with its history kept, until it is accepted', () => {
    const memory = open();
    const { id } = past(1, 'Never commit to main.');
    judgeRules(memory, project(), [rulesIn(memory)[0].id], 'dismissed', 'cli');
    rebuildFacts(memory.writable(memory.globalPath));
    expect([standing(), rulesIn(memory)]).toMatchObject(['', [{ status: 'dismissed', sources: [id] }]]);
    judgeRules(memory, project(), [id], 'active', 'cli');
    expect(standing()).toContain('Never commit to main.');
  });

  it('is recalled as outdated once it is edited, and can be edited back', () => {
    const memory = open();
    const { id } = past(1, 'Always use pnpm for installs.');
    drain(memory);
    const edited = editRule(memory, project(), id, 'Always use Yarn for installs.', 'cli').id;
    expect(recalled('do we use pnpm for installs?')).toMatch(/Yarn[\s\S]*outdated.*Always use pnpm/);
    editRule(memory, project(), edited, 'Always use pnpm for installs.', 'cli');
    expect(standing().match(/Always.*/g)).toEqual(['Always use pnpm for installs.']);
  });

  it('is recalled as outdated once it is edited, in each longer prompt that said it', () => {
    const memory = open();
    past(2, 'Tidy the lockfile. Always use pnpm for installs.');
    past(1, 'The cart total is off by a cent. Always use pnpm for installs.');
    editRule(memory, project(), rulesIn(memory)[0].id, 'Always install with Yarn.', 'cli');
    rebuildFacts(memory.writable(memory.globalPath));

    const lines = recalled('do we use pnpm for installs?').split('\n');
    expect(lines.filter((line) => line.includes('pnpm') && !line.includes('outdated'))).toEqual([]);
    expect(lines.join('\n')).toMatch(/Yarn[\s\S]*outdated[^\n]*Always use pnpm/);
    expect(standing().match(/Always.*/g)).toEqual(['Always install with Yarn.']);
  });

  describe('that is edited within a longer prompt', () => {
    const PNPM = 'Always use pnpm for installs.';
    const edit = (memory, words, text) =>
      editRule(memory, project(), rulesIn(memory).find((rule) => rule.text.includes(words)).id, text, 'cli');

    it.each([`The cart total is off by a cent. ${PNPM}`, `${PNPM} The cart total is off by a cent.`])(
      'leaves the rest to be recalled: %s',
      (prompt) => {
        past(1, prompt);
        edit(open(), 'pnpm', 'Always install with Yarn.');
        const text = recalled('why was the cart total off by a cent?');
        expect(text).toContain('The cart total is off by a cent.');
        expect(text).not.toMatch(/pnpm|Yarn|outdated/);
      },
    );

    it('leaves the prompt pinned', () => {
      const memory = open();
      const { id } = past(1, `The staging port is 8443. ${PNPM}`);
      drain(memory);
      setPinned(memory, id, true);
      edit(memory, 'pnpm', 'Always install with Yarn.');
      expect(section('Pinned')).toMatch(/its rule is outdated.*8443/);
      expect(standing()).toContain('Yarn');
    });

    it('does not replace what the prompt reversed', () => {
      past(2, "Let's use Redis for the session cache.");
      past(1, `Drop Redis, use Memcached. ${PNPM}`);
      edit(open(), 'pnpm', 'Always install with Yarn.');
      expect(briefing().text).toContain('Memcached');
      const text = recalled('do we use Redis for the session cache?');
      expect(text).toContain('Memcached');
      expect(text).not.toContain('Yarn');
    });

    it.each(['edited back', 'accepted'])('is no longer outdated once it is %s', (how) => {
      const memory = open();
      const { id } = past(1, `Tidy the lockfile. ${PNPM}`);
      edit(memory, 'pnpm', 'Always install with Yarn.');
      if (how === 'accepted') judgeRules(memory, project(), [id], 'active', 'cli');
      else edit(memory, 'Yarn', PNPM);
      expect(recalled('do we use pnpm for installs?')).not.toMatch(/outdated.*pnpm/);
    });
  });

  it('shows where private words were cut from it, and from it alone', () => {
    past(2, 'Always use sudo <private>on the staging box</private>.');
    past(1, 'Never commit to main. <private>My pin is 4471.</private>');
    expect(standing().match(/(?<=user: ).*/g)).toEqual([
      'Never commit to main.',
      'Always use sudo [private].',
    ]);
  });

  it.each([
    ['<private>On staging</private> always use sudo.\nNever commit to main.', ['Never commit to main.']],
    ['<private>My pin is 4471.</private> never commit to main.', ['never commit to main.']],
    [
      '<private>4471</private>\nAlways use sudo <private>on staging</private>.',
      ['Always use sudo [private].'],
    ],
    [
      'Always use sudo <private>on staging</private>\n<private>4471</private>\nNever commit to main.',
      ['Always use sudo [private]', 'Never commit to main.'],
    ],
    ['Always use password=hunter2Xy9z<private>a</private>', ['Always use password=[redacted]']],
  ])('is not widened, lost or unmasked by the cuts in %j', (prompt, rules) => {
    past(1, prompt);
    expect(
      rulesIn(open())
        .map(({ text }) => text)
        .sort(),
    ).toEqual(rules);
    expect(redact(redact(prompt))).toBe(redact(prompt));
  });

  it('is dated as the user would date it', () => {
    process.env.TZ = 'America/Los_Angeles';
    past(1, 'Never commit to main.', { timestamp: '2026-03-15T02:00:00Z' });
    expect(standing()).toContain('[2026-03-14 ');
  });

  it('goes when its source is forgotten', () => {
    const memory = open();
    const { id } = past(1, 'Never commit to main.');
    drain(memory);
    forget(memory, [memory.require(id).record]);
    expect(rulesIn(memory)).toEqual([]);
  });
});

describe('a request', () => {
  const ask = (...prompts) => prompts.map((prompt, at) => past(at + 1, prompt));

  it('is briefed as what it is once three sessions have made it', () => {
    ask('update the changelog', 'ok, commit and update the changelog');
    expect(section('Often asked for')).toBe('');
    past(9, 'Looks right. Please add a changelog entry.');

    expect(section('Often asked for')).toContain('user (asked for in 3 sessions): update the changelog\n');
    expect(standing()).toBe('');
  });

  it('is counted apart from what else its sentence asks', () => {
    ask(...['modal', 'sidebar', 'paginator'].map((part) => `Fix the ${part} and update the changelog.`));
    expect(section('Often asked for')).toContain(
      '("update the changelog" was asked for in 3 sessions): Fix the modal',
    );
  });

  it('leaves none of its words in the record of a briefing, and cannot close its remark', () => {
    ask(
      ...['modal', 'sidebar', 'paginator'].map(
        (part) => `Fix the ${part} and update the changelog for Zoë") x.`,
      ),
    );
    expect(JSON.stringify(briefing().items)).not.toContain('changelog');
    expect(section('Often asked for')).toContain('("update the changelog for Zoë\\") x" was asked for');
  });

  it('is one habit whatever is added to the same page', () => {
    ask('add this lesson to NOTES.md', 'put the port in NOTES.md', 'update NOTES.md');
    expect(section('Often asked for')).toContain('asked for in 3 sessions');
  });

  it.each(['commit', 'fix the tests', 'yes, go ahead', '内容を確認して修正してください'])(
    'is left out if it says no more than %j',
    (prompt) => {
      ask(prompt, prompt, prompt, prompt);
      expect(section('Often asked for')).toBe('');
    },
  );

  it('stays accepted while any saying of it is left', () => {
    const memory = open();
    ask('update the changelog', 'please update the changelog', 'now update the changelog');
    const [{ id }] = judgeRules(memory, project(), [rulesIn(memory)[0].id], 'active', 'cli');
    forget(memory, [memory.require(id).record]);
    expect(standing()).toContain('now update the changelog');
  });

  it("becomes a rule in the user's own words", () => {
    const memory = open();
    ask('update the changelog', 'update the changelog', 'update the changelog');
    const [suggestion] = rulesIn(memory);
    expect(suggestion).toMatchObject({ status: 'suggested', sessions: 3 });
    editRule(memory, project(), suggestion.id, 'Give each fix a changelog line.', 'cli');
    expect([standing(), section('Often asked for')]).toEqual([expect.stringContaining('each fix'), '']);
  });
});

it('compacts no unanswered prompt that was accepted, or that takes a decision back', () => {
  const memory = open();
  const unanswered = (days, prompt) =>
    spoolTurn(prompt, undefined, { timestamp: daysAgo(days), sessionId: `day${days}` });
  past(60, "Let's use Redis.");
  unanswered(50, 'We no longer use Redis.');
  for (const days of [41, 42, 43]) unanswered(days, 'update the changelog');
  judgeRules(memory, project(), [rulesIn(memory)[0].id], 'active', 'cli');

  expect(compact(memory)).toBe(2);
  expect(standing()).toContain('update the changelog');
  expect(section('Decisions')).not.toContain("Let's use Redis");
});
