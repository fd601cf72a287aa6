import { build, type Options } from 'tsup';

const SHARED: Options = {
  config: false,
  silent: true,
  tsconfig: 'tsconfig.base.json',
  target: 'node20',
  platform: 'node',
  removeNodeProtocol: false,
  splitting: false,
  // No package may need a sibling, or anything else, from a registry.
  noExternal: [/^(?!node:)/],
  define: { BUNDLED: 'true' },
  esbuildOptions(options) {
    // jsonc-parser's CommonJS entry requires its parts in a way that no bundler can follow.
    options.mainFields = ['module', 'main'];
    // A late `import()` becomes a late `require`, which does not start Node's ES module loader.
    if (options.format === 'cjs') options.supported = { 'dynamic-import': false };
  },
  outExtension: ({ format }) => ({ js: format === 'cjs' ? '.cjs' : '.js' }),
};

/** Bundled CommonJS dependencies call `require`, and our own code finds the addon through `__dirname`. */
const COMMONJS_GLOBALS = `import { createRequire as __createRequire } from 'node:module';
import { fileURLToPath as __fileURLToPath } from 'node:url';
const require = __createRequire(import.meta.url);
const __filename = __fileURLToPath(import.meta.url);
const __dirname = require('node:path').dirname(__filename);`;

/** CommonJS starts 5 ms sooner than an ES module. */
export function bundleScripts(
  outDir: string,
  entry: Record<string, string>,
  options: Options = {},
): Promise<void> {
  return build({ ...SHARED, outDir, entry, format: 'cjs', ...options });
}

/** A script that is all ASCII is read, and held by V8, at a byte for each character. esbuild leaves patterns as they are. */
const asciiOnly: NonNullable<Options['plugins']>[number] = {
  name: 'ascii-only',
  renderChunk: (code) => ({
    code: code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  }),
};

/** Each hook is one file, with the engine in it. Names are kept, for the stack line in a log. */
export function bundleHooks(outDir: string, entry: Record<string, string>): Promise<void> {
  return bundleScripts(outDir, entry, { minifyWhitespace: true, minifySyntax: true, plugins: [asciiOnly] });
}

/** Tells the command and the library of a host's package whose they are. */
export const forHost = (id: string): Options => ({
  define: { ...SHARED.define, HOST_ID: JSON.stringify(id) },
});

export function bundleCommand(
  outDir: string,
  name: string,
  source: string,
  options: Options = {},
): Promise<void> {
  return bundleScripts(outDir, { [name]: source }, { banner: { js: '#!/usr/bin/env node' }, ...options });
}

export function bundleLibrary(
  outDir: string,
  entry: Record<string, string>,
  withTypes: boolean,
  options: Options,
): Promise<void> {
  return build({
    ...SHARED,
    outDir,
    entry,
    banner: (context) => (context.format === 'esm' ? { js: COMMONJS_GLOBALS } : {}),
    // Mapping the siblings to their sources is what inlines their types.
    dts: withTypes && { compilerOptions: { ignoreDeprecations: '6.0', baseUrl: '.', rootDir: '.' } },
    ...options,
  });
}

/** The plugin is one ES module with nothing beside it. Its rehearsal really imports it, so keeps `import()`. */
export async function bundlePlugin(outDir: string, source: string): Promise<void> {
  await build({
    ...SHARED,
    outDir,
    entry: { plugin: `${source}/plugin.ts` },
    format: 'esm',
    banner: { js: COMMONJS_GLOBALS },
  });
  await bundleScripts(outDir, { rehearse: `${source}/rehearse.ts` }, { esbuildOptions: undefined });
}
