import { fileURLToPath } from 'node:url';
import type { TestProjectInlineConfiguration } from 'vitest/config';

declare module 'vitest' {
  interface ProvidedContext {
    onlyHost?: string;
  }
}

const root = fileURLToPath(new URL('.', import.meta.url));

function project(
  name: string,
  include: string,
  testTimeout: number,
  options: TestProjectInlineConfiguration['test'] = {},
): TestProjectInlineConfiguration {
  return {
    resolve: {
      alias: [
        { find: /^@hive-mind\/([\w-]+)$/, replacement: `${root}packages/$1/src/index.ts` },
        { find: /^@hive-mind\/([\w-]+)\/([\w-]+)$/, replacement: `${root}packages/$1/src/$2` },
        { find: /^#testing\/(.+)$/, replacement: `${root}scripts/testing/$1.ts` },
      ],
    },
    test: {
      name,
      root,
      include: [include],
      ...options,
      testTimeout,
      hookTimeout: testTimeout,
      setupFiles: ['scripts/testing/isolate.ts'],
    },
  };
}

const INSTALLS =
  '{packages/{setup,*-hooks}/tests/**/*,tests/{no-server-for-guests,mcp-registration,diagnosis,guard-edits,mishaps}}.test.ts';

/** All but the first two take minutes or need another program, so each has a command of its own. */
export default [
  project('packages', '{packages/*/,}tests/**/*.test.ts', 60_000, {
    exclude: [
      'tests/{conformance,hosts,packaging,terminals}/**',
      '**/node_modules/**',
      INSTALLS,
      'packages/web/tests/browser/**',
      'packages/sync/tests/server/**',
    ],
  }),
  // `npm test` runs the conformance suite on one host.
  project('one-host', 'tests/conformance/*.test.ts', 60_000, {
    exclude: ['**/{plugin-install,triggers}.test.ts'],
    provide: { onlyHost: 'claude-code' },
  }),
  project('installs', INSTALLS, 60_000, { exclude: ['**/node_modules/**'] }),
  project('conformance', 'tests/conformance/*.test.ts', 60_000),
  project('web', 'packages/web/tests/browser/*.test.ts', 120_000),
  project('terminals', 'tests/terminals/*.test.ts', 60_000),
  project('sync', 'packages/sync/tests/server/*.test.ts', 300_000),
  project('hosts', 'tests/hosts/*.test.ts', 600_000),
  project('packaging', 'tests/packaging/*.test.ts', 600_000),
];
