import { changeSettings } from '@hive-mind/core';
import { dataDirFor } from '@hive-mind/installer';
import { type CommonOptions, command, report } from '@hive-mind/kit';
import { loadSettings } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { host } from '../host.js';

const changeSenders = (isAllowed: boolean) => (platform: string, sender: string, flags: CommonOptions) => {
  const dataDir = dataDirFor(host);
  const pair = `${platform.toLowerCase()}:${sender}`;
  const { hermes_senders: senders = [] } = changeSettings(dataDir, () => {
    const others = loadSettings(dataDir).hermes_senders.filter((listed) => listed !== pair);
    const listed = isAllowed ? [...others, pair] : others;
    return { hermes_senders: listed.length > 0 ? listed : undefined };
  });
  report(flags, { senders }, () =>
    senders.length > 0
      ? `Memory is used locally, and in direct chats with ${senders.join(', ')}.`
      : 'Memory is used only locally.',
  );
};

export function addSenders(program: Command): void {
  command(program, 'allow <platform> <sender>', 'treat direct chats with this sender as your own').action(
    changeSenders(true),
  );
  command(program, 'disallow <platform> <sender>', 'stop doing so').action(changeSenders(false));
}
