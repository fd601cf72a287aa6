// The entry point of `boot.cjs`, with which the launcher starts a hook: `boot.cjs <host> <script>`.
// Compiling a hook takes longer than running it, so V8's compiled code is kept beside it.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

const [host, first = ''] = process.argv.slice(-2);

/** A bundle requires the same few modules many times over. */
const modules = new Map<string, unknown>();
const requireOnce = (id: string) => modules.get(id) ?? modules.set(id, require(id)).get(id);

function runHookScript(name: string): void {
  const filename = `${__dirname}/hooks/${host}/${name}.cjs`;
  const cachePath = `${filename}.${process.version}.cache`;
  // The build leaves a hook all ASCII, so it needs no decoding.
  const source = `(function (require, __dirname, runHookScript) {${readFileSync(filename, 'latin1')}\n})`;
  const script = new Script(source, {
    filename,
    cachedData: existsSync(cachePath) ? readFileSync(cachePath) : undefined,
  });

  // A cache holds only the functions that have run, so install's rehearsal, which takes the usual paths, adds to it.
  if (script.cachedDataRejected !== false || process.env.HIVE_MIND_REHEARSAL) {
    process.on('exit', () => {
      try {
        writeFileSync(`${cachePath}.${process.pid}`, script.createCachedData(), { mode: 0o600, flush: true });
        renameSync(`${cachePath}.${process.pid}`, cachePath);
      } catch {
        // The next hook is only slower for it.
      }
    });
  }

  script.runInThisContext()(requireOnce, __dirname, runHookScript);
}

runHookScript(first);
