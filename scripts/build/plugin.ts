// Builds the Claude Code marketplace: `npm run plugin -- [folder]`.
import { resolve } from 'node:path';
import { isExpected } from '@hive-mind/kit';
import { quoteForShell } from '@hive-mind/shim-core/internal';
import { writeMarketplace } from '../../packages/claude-code-hooks/src/marketplace.js';

const [given] = process.argv.slice(2);
// npm runs a script at the root, wherever the user stood.
const folder = given ? resolve(process.env.INIT_CWD ?? '', given) : resolve('dist/marketplace');

try {
  writeMarketplace('packages/claude-code-hooks/dist', folder);
  console.log(`Built the marketplace. To install from it:
  claude plugin marketplace add ${quoteForShell(folder)}
  claude plugin install hive-mind@hive-mind`);
} catch (error) {
  if (!isExpected(error)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
