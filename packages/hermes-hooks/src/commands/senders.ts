import { changeSettings } from '@hive-mind/core';
import { dataDirFor, type Host } from '@hive-mind/installer';
import { type CommonOptions, command, report } from '@hive-mind/kit';
import type { Command } from 'commander';
import { ownSenders } from '../access.js';

const changeSenders =
  (host: Host, isAllowed: boolean) => (platform: string, sender: string, flags: CommonOptions) => {
    const dataDir = dataDirFor(host);
    const pair = `${platform.toLowerCase()}:${sender}`;
    changeSettings(dataDir, () => {
      const others = ownSenders(dataDir).filter((listed) => listed !== pair);
      const listed = isAllowed ? [...others, pair] : others;
      return { hermes_senders: listed.length > 0 ? listed : undefined };
    });
    const senders = ownSenders(dataDir);
    report(flags, { senders }, () =>
      senders.length > 0
        ? `Memory is used locally, and in direct chats with ${senders.join(', ')}.`
        : 'Memory is used only locally.',
    );
  };

export function addSenders(program: Command, host: Host): void {
  command(program, 'allow <platform> <sender>', 'treat direct chats with this sender as your own').action(
    changeSenders(host, true),
  );
  command(program, 'disallow <platform> <sender>', 'stop doing so').action(changeSenders(host, false));
}
