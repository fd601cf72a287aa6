import type { DataFolder, Upkeep } from '@hive-mind/core';
import { dataDirFor, type Host, linesInBlock, ruleLine, writeRulesBlock } from '@hive-mind/installer';
import { type CommonOptions, command, report, UsageError, withMemory } from '@hive-mind/kit';
import type { Command } from 'commander';
import { hermesHomes } from '../homes.js';
import { keptFile } from '../kept-file.js';
import { Ledger } from '../ledger.js';
import { memoryFile } from '../mirror/memory-files.js';
import { type Proposal, proposalsFor } from '../proposals.js';
import { chosen, quoted } from './choosing.js';

type ProposalFlags = CommonOptions & { enableMdWriteback?: boolean; yes?: boolean; dismiss?: boolean };

const preview = ({ id, profile, text }: Proposal) =>
  `${id}  ${memoryFile(profile, 'MEMORY.md')}\n${quoted(text)}`;

async function writeBack(dataDir: string, proposals: Proposal[], flags: ProposalFlags): Promise<void> {
  for (const home of new Set(proposals.map(({ profile }) => profile))) {
    const own = proposals.filter(({ profile }) => profile === home);
    const path = memoryFile(home, 'MEMORY.md');
    const lines = [...linesInBlock(path), ...own.map(({ text }) => ruleLine(text))];
    await writeRulesBlock({ path, lines, kept: keptFile(path) }, flags);
    for (const { id } of own) new Ledger(dataDir, home).record({ settled: id });
  }
}

async function run({ dataDir, features }: DataFolder, ids: string[], flags: ProposalFlags): Promise<void> {
  if (flags.dismiss && flags.enableMdWriteback)
    throw new UsageError('Choose --dismiss or --enable-md-writeback.');
  process.env.HIVE_MIND_DATA_DIR = dataDir;
  const all = await withMemory(features, (memory) =>
    hermesHomes(process.env).flatMap((home) => proposalsFor(memory, home)),
  );
  const proposals = ids.length > 0 ? chosen(all, ids) : all;

  if (proposals.length === 0) {
    report(flags, { proposals }, () => 'No entries are proposed.');
  } else if (flags.dismiss) {
    for (const { id, profile } of proposals) new Ledger(dataDir, profile).record({ settled: id });
    report(flags, { dismissed: proposals }, () => `Dismissed ${proposals.length}.`);
  } else if (flags.enableMdWriteback) {
    await writeBack(dataDir, proposals, flags);
    report(
      flags,
      { written: proposals },
      () => `Added ${proposals.length}. Hermes sees them in its next session.`,
    );
  } else {
    const next =
      'To add them: proposals [id...] --enable-md-writeback. To drop them: proposals [id...] --dismiss.';
    report(flags, { proposals }, () => [...proposals.map(preview), next]);
  }
}

export function addProposals(program: Command, host: Host, features: readonly Upkeep[]): void {
  command(
    program,
    'proposals [ids...]',
    "show the entries for MEMORY.md that past sessions' decisions suggest",
  )
    .option(
      '--enable-md-writeback',
      'add them to the block that `rules export` keeps in MEMORY.md, after a diff and a yes',
    )
    .option('-y, --yes', 'do not ask')
    .option('--dismiss', 'do not propose them again')
    .action((ids: string[], flags: ProposalFlags) =>
      run({ dataDir: dataDirFor(host), features }, ids, flags),
    );
}
