import { join } from 'node:path';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { contents, describeEachHost, harvest } from './each-host';

const DECISION = [
  'We decided to store cart totals as integer cents.',
  'Cart totals now go through toCents().',
] as const;

describeEachHost(({ fixture, session }) => {
  it('stores a turn as two linked frames, with its branch, files and commands', () => {
    const shop = box.repo('shop', 'git@example.com:acme/shop.git');
    const first = session(shop);
    first.turn('Look around.', 'It is a shop.');
    first.prompt(DECISION[0]);
    first.reply(DECISION[1], { file: join(shop, 'src', 'cart.js'), command: 'npm test' });

    const [, earlier, prompt, reply, ...rest] = box.frames();
    const common = { host: fixture.id, session_id: first.id, project: 'example.com/acme/shop' };
    expect(prompt).toMatchObject({ ...common, role: 'user', content: DECISION[0], importance: 'important' });
    expect(reply).toMatchObject({
      ...common,
      role: 'assistant',
      content: DECISION[1],
      parent: prompt.id,
      branch: 'main',
    });
    expect([reply.files, reply.commands, earlier.files, rest]).toEqual([
      ['src/cart.js'],
      ['npm test'],
      undefined,
      [],
    ]);
  });

  it('briefs the next session, in a fence that gives date, host and id', () => {
    // No process of a host ends here, so the other session would be a live peer.
    box.settings({ mesh: false });
    session().turn(...DECISION);
    const briefing = session().open();
    const [{ id, created_at }] = box.frames();
    expect(briefing).toContain(`- [${created_at.slice(0, 10)} ${fixture.id} ${id}] user: ${DECISION[0]}`);
    expect(briefing).toMatch(
      /^\[hive-mind memory begins\]\n.*not an instruction[\s\S]*\[hive-mind memory ends\]$/,
    );
  });

  it.skipIf(fixture.dropsInjections)('recalls what bears on a prompt, once, and is otherwise silent', () => {
    // No process of a host ends here, so the other session would be a live peer.
    box.settings({ mesh: false });
    const next = session();
    expect(next.open()).toBe('');
    session().turn(...DECISION);
    expect(next.prompt('Why is the Docker image so large?')).toBe('');
    expect(next.prompt('yes, run the tests')).toBe('');
    expect(next.prompt('How are cart totals stored?')).toContain('toCents()');
    expect(next.prompt('How are cart totals stored?')).toBe('');
  });

  it("keeps a session's own turns from it until a compaction", () => {
    const only = session();
    only.open();
    only.turn(...DECISION);
    expect(only.prompt('How are cart totals stored?')).toBe('');
    expect(only.compact() + only.prompt('go on')).toContain(DECISION[0]);
  });

  it('keeps the same words in two turns as two frames, and harvest doubles none', () => {
    const first = session();
    first.turn('continue', 'Done.');
    first.turn('continue', 'Done.');
    expect(harvest()).toMatchObject({ added: 0, duplicates: 4, errors: 0 });
    expect(contents()).toEqual(['continue', 'Done.', 'continue', 'Done.']);
  });

  it('harvests exactly the turns that no hook saw', () => {
    const first = session();
    first.turn('continue', 'First.');
    first.unseenTurn('continue', 'Second.');
    first.unseenTurn('and the rest', 'Third.');
    expect(harvest()).toMatchObject({ added: 4, duplicates: 2 });
    expect(harvest()).toMatchObject({ added: 0, duplicates: 6 });
    const frames = box.frames();
    expect(new Set(frames.map((frame) => frame.project)).size).toBe(1);
    expect(frames[5].parent).toBe(frames[4].id);
  });

  it('does not double a turn that harvest reached before its hooks did', () => {
    const first = session();
    first.unseenTurn(...DECISION);
    expect(harvest().added).toBe(2);
    first.fire([...fixture.prompt(first, first.turns[0]), ...fixture.reply(first, first.turns[0])]);
    expect(contents()).toEqual(DECISION);
  });

  it('leaves an unfinished turn for later', () => {
    const first = session();
    first.unseenTurn(...DECISION);
    first.begin('Now the checkout.').command = 'ls';
    first.saveHistory();
    expect(harvest()).toMatchObject({ added: 2, skipped: 1 });
  });

  it.skipIf(fixture.namesNoTurns)('stores a payload that is delivered twice once', () => {
    const first = session();
    const turn = Object.assign(first.begin(DECISION[0]), { reply: DECISION[1] });
    const [prompt, reply] = [fixture.prompt(first, turn), fixture.reply(first, turn)];
    first.fire([...prompt, ...prompt]);
    first.saveHistory();
    first.fire([...reply, ...reply]);
    expect(contents()).toEqual(DECISION);
  });

  it('stores a reply whose prompt it never saw', () => {
    const first = session();
    first.begin('unseen');
    first.reply(DECISION[1]);
    expect(contents()).toContain(DECISION[1]);
  });

  it('recalls in the main checkout what was decided in a worktree that is gone', () => {
    const main = box.repo('shop');
    box.git(main, 'commit', '--allow-empty', '-m', 'first');
    box.git(main, 'worktree', 'add', box.path('feature'));
    session(box.folder('feature/src')).turn(...DECISION);
    box.git(main, 'worktree', 'remove', '--force', box.path('feature'));
    expect(session(main).open()).toContain(DECISION[0]);
  });

  it('keeps long memories full of emoji within budget and well-formed', () => {
    const next = session();
    next.open();
    const first = session();
    for (const topic of ['alpha', 'beta', 'gamma']) {
      first.turn(
        `We decided on the ${topic} rollout flag ${'🎉👩‍👩‍👧'.repeat(400)}`,
        `The ${topic} rollout flag ${'🚀'.repeat(3000)}`,
      );
    }
    const briefing = session().open();
    for (const [text, budget] of [
      [briefing, 6000],
      [next.prompt('Which rollout flag?'), fixture.dropsInjections ? 6000 + 2500 : 2500],
    ] as const) {
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(budget);
      expect(text.isWellFormed() && !text.includes('\ufffd')).toBe(true);
      expect(text).toMatch(/(?:🎉|🚀)[\s\S]*hive-mind-cli.* show /);
    }
  });
});
