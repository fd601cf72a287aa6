import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { host } from '@hive-mind/claude-code-hooks';
import { FEATURES } from '@hive-mind/cli';
import { UserError } from '@hive-mind/core';
import { firstTurn, inScratchFolder, installHost, readSite, SCENE } from '@hive-mind/installer';

/** Installs the real hooks in a throwaway home, and plays two sessions through them. */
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
    mkdirSync(shop);
    await installHost(host, FEATURES, { env, detection: { present: false } });

    const play = readSite(host, env).player({ env, cwd: shop });
    await play(firstTurn(shop, SCENE.decision, SCENE.reply), 'start', 'prompt', 'reply');
    const next = firstTurn(shop, SCENE.unrelated);
    const briefing = await play(next, 'start');
    if (!briefing) throw new UserError('The demo failed: the second session was told nothing.');
    const injected = await play(next, 'prompt');
    return {
      said: { prompt: SCENE.decision, reply: SCENE.reply },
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
    'In one session:',
    `  you    ${said.prompt}`,
    `  agent  ${said.reply}`,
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
