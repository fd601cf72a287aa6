// Ways of installing that are off until the user asks. A host says which it has, and what each one changes.
import { existsSync } from 'node:fs';
import { UserError } from '@hive-mind/core';
import { dataPath } from '@hive-mind/shim-core/internal';
import semver from 'semver';
import type { Detection } from './detect.js';
import { type Finding, ok, problem, warning } from './findings.js';
import type { Host } from './host.js';
import type { HookDescription, HostDescription, Variant } from './host-description.js';
import type { Site } from './sites/site.js';

interface VariantDescription {
  flag: string;
  /** To follow "the" or "no". */
  name: string;
  help: string;
  needsServer?: boolean;
}

export const VARIANTS: Record<Variant, VariantDescription> = {
  warm: {
    flag: 'warm',
    name: 'warm path',
    help: 'have the running MCP server answer each prompt, which is quicker than starting Node',
    needsServer: true,
  },
  guardEdits: {
    flag: 'guard-edits',
    name: 'edit guard',
    help: 'warn before an edit to a file that another agent has locked',
  },
  guardRules: {
    flag: 'guard-rules',
    name: 'rule guard',
    help: "stop an action that a rule's trigger names; your first trigger turns this on",
  },
  failureHints: {
    flag: 'failure-hints',
    name: 'hint at a failure',
    help: 'after each command, look for an error that was mended before',
  },
};
export const ALL_VARIANTS = Object.keys(VARIANTS) as Variant[];

/** One that is left out stays as the last install had it. */
export type VariantChoices = Partial<Record<Variant, boolean>>;

export const variantsOf = (host: Host): Variant[] =>
  ALL_VARIANTS.filter((variant) => host.kind !== 'mcp' && host.variants?.[variant]);

export const chooseVariants = (host: Host, choices: VariantChoices, earlier: string[] = []): Variant[] =>
  variantsOf(host).filter((variant) => choices[variant] ?? earlier.includes(variant));

export const hooksOf = (host: HostDescription, variant: Variant): HookDescription[] =>
  host.variants?.[variant]?.hooks ?? [];

/** The host's own and those that the variants add, with none yet replaced. */
export const allHooks = (host: HostDescription, variants = variantsOf(host)): HookDescription[] => [
  ...host.hooks,
  ...variants.flatMap((variant) => hooksOf(host, variant)),
];

export function withVariants(host: HostDescription, variants: Variant[]): HostDescription {
  const replaced = variants.map((variant) => host.variants?.[variant]?.replaces);
  const all = allHooks(host, variants);
  return { ...host, hooks: all.filter(({ script }) => !replaced.includes(script)) };
}

function obstacleTo(variant: Variant, host: Host, { server, obstacles }: Site, { version }: Detection) {
  const minimum = host.kind === 'mcp' ? undefined : host.variants?.[variant]?.minimum;
  if (minimum && version && semver.valid(version) && semver.lt(version, minimum))
    return `it needs ${host.name} ${minimum} or later.`;
  if (!VARIANTS[variant].needsServer) return undefined;
  if (!server.isWanted) return 'it needs the MCP server, which --mcp registers.';
  if (server.command || server.missingFrom.length > 0) return undefined;
  return ['it needs the MCP server.', ...obstacles.values()].join(' ');
}

const hintsUnasked = (host: Host): boolean =>
  'hooks' in host && host.hooks.some(({ script }) => script === 'after-failure');

/** Refuses a variant that is asked for and cannot work. One that is only carried over is dropped, with a warning. */
export function settleVariants(
  host: Host,
  site: Site,
  detection: Detection,
  asked: VariantChoices,
): { choices: VariantChoices; notes: Finding[] } {
  const choices: VariantChoices = {};
  const notes: Finding[] = [];
  for (const variant of ALL_VARIANTS) {
    const { flag, name } = VARIANTS[variant];
    const isWanted = site.variants.includes(variant);
    const obstacle = isWanted && obstacleTo(variant, host, site, detection);
    if (obstacle && asked[variant]) throw new UserError(`--${flag}: ${obstacle} Nothing was changed.`);
    if (obstacle) notes.push(warning(`The ${name} is left out: ${obstacle}`));
    if (variant === 'failureHints' && asked[variant] !== undefined && hintsUnasked(host))
      notes.push(
        warning(`${host.name} needs no flag for hints. \`config set failure_hints false\` turns them off.`),
      );
    else if (asked[variant] && !isWanted)
      notes.push(warning(`${host.name} has no ${name}${variant === 'guardRules' ? ' to turn on' : ''}.`));
    choices[variant] = isWanted && !obstacle;
  }
  return { choices, notes };
}

export const variantLine = (variant: Variant): string =>
  `The ${VARIANTS[variant].name} is on; install --no-${VARIANTS[variant].flag} turns it off.`;

export const hasTriggers = (dataDir: string): boolean => existsSync(dataPath(dataDir, 'triggers'));

export const lacksRuleGuard = (host: Host, { variants }: Site): boolean =>
  variantsOf(host).includes('guardRules') && !variants.includes('guardRules');

export function inspectVariants(host: Host, site: Site): Finding[] {
  const [{ id }, { variants, server }] = [host, site];
  const unguarded = `Your rules' triggers stop nothing in ${host.name}. \`hive-mind install ${id} --guard-rules\` adds the hook.`;
  const gaps = hasTriggers(site.dataDir) && lacksRuleGuard(host, site) ? [warning(unguarded)] : [];
  const found = variants.map((variant) => {
    const { flag, name, needsServer } = VARIANTS[variant];
    return needsServer && !server.command
      ? problem(
          `The ${name} needs the MCP server, which is not registered. \`hive-mind install ${id}\` adds it; with --no-${flag} the hooks do without it.`,
        )
      : ok(variantLine(variant));
  });
  return [...found, ...gaps];
}
