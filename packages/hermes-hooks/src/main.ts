import { FEATURES } from '@hive-mind/cli';
import { runHostCommand } from '@hive-mind/installer';
import { addProposals } from './commands/proposals.js';
import { addReview } from './commands/review.js';
import { addSenders } from './commands/senders.js';
import { host } from './host.js';

void runHostCommand(host, FEATURES, (program) => {
  addSenders(program);
  addReview(program);
  addProposals(program, FEATURES);
});
