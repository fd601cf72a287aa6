import type { HostProfile } from '@hive-mind/engine';
import { runProcess } from '@hive-mind/shim-core/internal';
import { WHEN_WORKING } from './traits.js';

const QUEUE_MS = 5000;

export const terminal: Pick<HostProfile, 'launch' | 'screen' | 'wake'> = {
  launch: {
    program: 'codex',
    withPrompt: [],
    resume: ['resume'],
    unattended:
      `-h --help -V --version help exec e review login logout mcp mcp-server plugin app-server exec-server remote-control
      completion update doctor sandbox debug queue archive unarchive delete apply a features`.split(/\s+/),
  },
  screen: {
    asking: /enter to (?:confirm|continue|submit).*(?:\n.*){0,2}$/i,
    working: new RegExp(WHEN_WORKING, 'm'),
    ready: /^‸› Ask Codex to do anything$/m,
  },
  wake: ({ id, address }, line) =>
    runProcess('codex', ['queue', `--thread=${id}`, `--message=${line}`], {
      env: { ...process.env, CODEX_HOME: address },
      timeoutMs: QUEUE_MS,
    }).then(
      ({ code }) => code === 0,
      () => false,
    ),
};
