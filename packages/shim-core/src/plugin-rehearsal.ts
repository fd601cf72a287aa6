// Plays a host against its installed plugin, for install, verify and the benchmark.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

/** The default export of an installed plugin. Node would take a `.js` file with no `package.json` for CommonJS. */
export async function loadPlugin<Plugin>(path: string): Promise<Plugin> {
  const source = readFileSync(path, 'utf8').replaceAll(
    'import.meta.url',
    JSON.stringify(pathToFileURL(path).href),
  );
  return (await import(`data:text/javascript;base64,${Buffer.from(source).toString('base64')}`)).default;
}

/** The plugin's path is the argument, and each line of stdin is a turn. Prints what each injected, and how long it took. */
export async function rehearsePlugin<Turn>(
  begin: (path: string) => Promise<(turn: Turn) => Promise<unknown>>,
): Promise<void> {
  const play = await begin(process.argv[2] ?? '');
  for (const line of readFileSync(0, 'utf8').trim().split('\n')) {
    const started = process.hrtime.bigint();
    const context = await play(JSON.parse(line));
    console.log(JSON.stringify({ context, ms: Number(process.hrtime.bigint() - started) / 1e6 }));
  }
}
