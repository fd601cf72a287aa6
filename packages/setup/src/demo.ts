import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { host } from '@hive-mind/claude-code-hooks';
import { FEATURES } from '@hive-mind/cli';
import { UserError } from '@hive-mind/core';
import { firstTurn, inScratchFolder, installHost, readSite, SCENE } from '@hive-mind/installer';

/** One turn from each of some earlier sessions. */
const EARLIER = [
  { prompt: 'From now on, never commit straight to main. Add a changelog entry.', reply: 'Understood.' },
  {
    prompt: 'Round the prices on the receipt, and update the changelog.',
    reply: 'Receipts now round to whole cents.',
    commit: '4e1d9a0 Round receipt prices',
  },
  { prompt: SCENE.decision, reply: SCENE.reply },
  {
    prompt: 'Put discount codes on the checkout page, then update the changelog.',
    reply: 'Checkout takes discount codes now, and rejects expired ones. Next: let a code cover shipping.',
    commit: '8c27f5b Accept discount codes at checkout',
  },
];

function committing(commit: string) {
  const command = `git commit -am "${commit.replace(/^\w+ /, '')}"`;
  return { id: 'commit', command, code: 0, output: `[checkout ${commit.replace(' ', '] ')}` };
}

/** Installs the real hooks in a throwaway home, and plays some sessions through them. */
export function runDemo() {
  return inScratchFolder(async (home) => {
    const { PATH, SystemRoot, ComSpec } = process.env;
    const env = {
      PATH,
      SystemRoot,
      ComSpec,
      HOME: home,
      USERPROFILE: home,
      HIVE_MIND_DATA_DIR: join(home, '.hive-mind'),
    };
    const shop = join(home, 'shop');
    mkdirSync(join(shop, '.git'), { recursive: true });
    writeFileSync(join(shop, '.git', 'HEAD'), 'ref: refs/heads/checkout\n');
    await installHost(host, FEATURES, { env, detection: { present: false } });
    // These sessions follow each other within a second, so the mesh would take them for colleagues.
    writeFileSync(join(env.HIVE_MIND_DATA_DIR, 'config.json'), JSON.stringify({ mesh: false }));

    const play = readSite(host, env).player({ env, cwd: shop });
    for (const { prompt, reply, commit } of EARLIER) {
      const ran = commit ? [committing(commit)] : [];
      await play({ ...firstTurn(shop, prompt, reply), ran }, 'prompt', 'reply');
    }
    const next = firstTurn(shop, SCENE.unrelated);
    const briefing = await play(next, 'start');
    if (!briefing) throw new UserError('The demo failed: the last session was told nothing.');
    const injected = await play(next, 'prompt');
    return {
      said: EARLIER,
      briefing,
      unrelated: { prompt: next.prompt, injected },
    };
  });
}

export function demoLines({ said, briefing, unrelated }: Awaited<ReturnType<typeof runDemo>>): string[] {
  const indented = (text: string) => text.split('\n').map((line) => `    ${line}`);
  return [
    'A demo with the real hooks, in a throwaway home. Your own files are not touched.',
    '',
    'In earlier sessions:',
    ...said.flatMap(({ prompt, reply }) => [`  you    ${prompt}`, `  agent  ${reply}`]),
    '',
    'The next session starts, and the model is told, unasked:',
    ...indented(briefing),
    '',
    `  you    ${unrelated.prompt}`,
    ...(unrelated.injected
      ? indented(unrelated.injected)
      : ['Nothing in memory bears on that, so nothing is added.']),
  ];
}
