// A process that does what each line on its stdin says, and answers with what it won.
import { createInterface } from 'node:readline';
import { resolveDataDir, resolveProject } from '@hive-mind/shim-core/internal';
import { acquireLock } from '../src/locks';
import { withMesh } from '../src/open-mesh';
import { joinAs } from '../src/peers';
import { Refusal } from '../src/refusal';
import { claimNextTask, claimTask } from '../src/tasks';

const ACTIONS = { acquireLock, claimNextTask, claimTask };

createInterface({ input: process.stdin }).on('line', (line) => {
  const [action, argument] = JSON.parse(line);
  try {
    const won = withMesh(resolveDataDir(), resolveProject(process.cwd()), (mesh) =>
      ACTIONS[action](mesh, joinAs(mesh, process.argv[2]), argument),
    );
    console.log(JSON.stringify({ won: won.id }));
  } catch (error) {
    console.log(JSON.stringify(error instanceof Refusal ? error.details : { crashed: String(error) }));
  }
});
