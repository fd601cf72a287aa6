import { dataDirFor, type Host } from '@hive-mind/installer';
import { type CommonOptions, command, report } from '@hive-mind/kit';
import type { Command } from 'commander';
import { hermesHomes } from '../homes.js';
import { Mirror } from '../mirror/mirror.js';
import { chosen, quoted } from './choosing.js';

type ReviewFlags = CommonOptions & { accept?: string[]; reject?: string[] };

const ID_CHARS = 16;

function review(dataDir: string, { accept = [], reject = [], ...flags }: ReviewFlags): void {
  const mirrors = hermesHomes(process.env).map((home) => new Mirror(dataDir, home));
  const queue = () =>
    mirrors.flatMap((mirror) =>
      mirror.waiting().map((item) => ({ ...item, id: item.digest.slice(0, ID_CHARS), mirror })),
    );

  for (const { id, digest, mirror } of chosen(queue(), [...accept, ...reject])) {
    mirror.ledger.record({ judged: { digest, verdict: reject.includes(id) ? 'refused' : 'trusted' } });
    mirror.sync();
  }
  const waiting = queue().map(({ id, file, text, mirror }) => ({ id, profile: mirror.home, file, text }));
  report(flags, { waiting }, () =>
    waiting.length === 0
      ? 'Nothing is waiting for review.'
      : [
          ...waiting.map(({ id, file, profile, text }) => `${id}  ${file} in ${profile}\n${quoted(text)}`),
          'To share one with all your agents: review --accept <id>. To leave it out: review --reject <id>.',
        ],
  );
}

export function addReview(program: Command, host: Host): void {
  command(program, 'review', 'show the memory entries and skills that someone else may have written')
    .option('--accept <ids...>', 'mirror these')
    .option('--reject <ids...>', 'never mirror these')
    .action((flags: ReviewFlags) => review(dataDirFor(host), flags));
}
