import { readFileSync } from 'node:fs';
import { build } from 'tsup';
import { bundleScripts } from './bundle.js';

const PAGE = 'packages/web/src/page';
const BUILT = 'packages/web/dist';

/** The web console is one file: its server, with the page inside. */
export async function buildConsole(outDir: string): Promise<void> {
  await build({
    config: false,
    silent: true,
    entry: { page: `${PAGE}/main.tsx`, xterm: `${PAGE}/terminals/xterm.ts` },
    outDir: BUILT,
    tsconfig: `${PAGE}/tsconfig.json`,
    platform: 'browser',
    target: 'es2023',
    format: 'esm',
    noExternal: [/./],
    splitting: false,
    minify: true,
  });
  const folders = {
    'index.html': PAGE,
    'icon.svg': PAGE,
    'page.js': BUILT,
    'xterm.js': BUILT,
    'page.css': BUILT,
  };
  const files = Object.entries(folders).map(([name, dir]) => [name, readFileSync(`${dir}/${name}`, 'utf8')]);
  await bundleScripts(
    outDir,
    { 'web-server': 'packages/cli/src/entries/web-server.ts' },
    { define: { BUNDLED: 'true', PAGE_FILES: JSON.stringify(Object.fromEntries(files)) } },
  );
}
