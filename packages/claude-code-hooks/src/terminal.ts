import { connect } from 'node:net';
import type { HostProfile } from '@hive-mind/engine';

const POST_MS = 2000;

export const terminal: Pick<HostProfile, 'launch' | 'screen' | 'wake'> = {
  launch: {
    program: 'claude',
    withPrompt: [],
    resume: ['--resume'],
    resumeToo: ['-r'],
    forking: ['--fork-session'],
    unattended:
      `-p --print -h --help -v --version --bg --background auth auto-mode config doctor gateway import install logs mcp
      plugin plugins purge respawn rm setup-token stop kill update upgrade`.split(/\s+/),
  },
  screen: {
    asking: /esc to cancel.*(?:\n.*){0,2}$/i,
    working: /\n\S \w+….*(?:\n.*){0,8}\n─+\n‸❯|esc to interrupt.*$/,
    ready: /─\n‸❯\n─/,
  },
  // We post as any other session would, so its own settings for such messages hold.
  wake: ({ address }, content) =>
    new Promise((resolve) => {
      if (!address) return resolve(false);
      const inbox = connect(address)
        .on('error', () => resolve(false))
        .on('close', () => resolve(false));
      inbox
        .setTimeout(POST_MS, () => inbox.destroy())
        .end(`${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`, () =>
          resolve(!inbox.errored),
        );
    }),
};
