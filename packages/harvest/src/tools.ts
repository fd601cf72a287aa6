import { resolve } from 'node:path';
import { UserError } from '@hive-mind/core';
import {
  defineTool,
  described,
  requireSetting,
  type Tool,
  type ToolContext,
  writableWorkspace,
} from '@hive-mind/kit/tools';
import {
  expandHome,
  homeDir,
  isWithin,
  PrivateWords,
  realPath,
  recentPrivateHashes,
  shortHash,
} from '@hive-mind/shim-core/internal';
import * as z from 'zod/mini';
import { documentSourceOf, TYPE_HINTS, textSource } from './documents/source-of.js';
import { harvestRequested, listSources } from './harvest.js';
import type { Histories } from './history-source.js';
import { sourceHistory } from './marks.js';
import type { HarvestRequest } from './request.js';
import type { ImportSummary } from './tally.js';

/** This tool's names for what harvest knows as several sources, or by another name. */
const ALIASES = new Map([
  ['claude', ['claude-ai']],
  ['gemini', ['gemini', 'gemini-takeout']],
  ['universal', undefined],
]);
const DOCUMENT_SOURCES = ['markdown', 'text', 'pdf', 'url'];

const workspace = described(z.optional(z.string()), 'Where it goes. Defaults to the current project.');

/** A host that starts in the home folder has no project, rather than one that holds everything. */
function projectFolder({ project: { checkout } }: ToolContext): string | undefined {
  return checkout && !isWithin(checkout, realPath(homeDir())) ? realPath(checkout) : undefined;
}

function isInProject(context: ToolContext, path: string): boolean {
  const folder = projectFolder(context);
  return folder !== undefined && isWithin(folder, realPath(path));
}

/** A folder in the project may still hold links that lead out of it, so the readers check each file. */
function fileTarget(context: ToolContext, path: string): Pick<HarvestRequest, 'targets' | 'confinedTo'> {
  if (!isInProject(context, path)) requireSetting(context, 'agents_ingest_outside');
  const isFree = context.memory().settings.agents_ingest_outside;
  return { targets: [path], confinedTo: isFree ? undefined : projectFolder(context) };
}

async function run(
  context: ToolContext,
  histories: Histories,
  request: Omit<HarvestRequest, 'here'>,
): Promise<ImportSummary> {
  const summary = await harvestRequested(context.memory(), histories, {
    ...request,
    here: context.project,
    givenIn: context.caller.cwd,
  });
  if (summary.failures.length > 0) throw new UserError(summary.failures.join('\n'));
  return summary;
}

function resultOf(summary: ImportSummary) {
  return {
    source: summary.sources.map(({ source }) => source).join(', '),
    items_found: summary.found,
    frames_created: summary.added,
    duplicates_skipped: summary.duplicates,
    skipped: summary.reasons,
    errors: summary.errors,
    problems: summary.problems,
  };
}

const harvestImport = (histories: Histories) =>
  defineTool({
    title: 'Import past conversations',
    description:
      "Import a ChatGPT, Claude.ai, Gemini or Perplexity export, or an agent's history, from a file, zip or folder, or from JSON text. The format is detected. Importing again adds only what is new.",
    annotations: { idempotentHint: true, destructiveHint: true },
    input: z.object({
      file_path: described(z.optional(z.string().check(z.minLength(1))), 'A file, zip or folder.'),
      data: described(z.optional(z.string()), 'The export itself, in place of file_path.'),
      source: described(z.optional(z.string()), 'Accept only this source. harvest_sources lists them.'),
      workspace,
    }),
    async run({ file_path, data, source = 'universal', workspace }, context) {
      if ((file_path === undefined) === (data === undefined))
        throw new UserError('Give either file_path or data.');
      const into = writableWorkspace(context, workspace);
      const path = file_path && resolve(context.caller.cwd, expandHome(file_path));
      const text = data ?? '';
      const what = path
        ? fileTarget(context, path)
        : {
            targets: [{ name: `data:${shortHash(text)}`, text }],
            privateHashes: recentPrivateHashes(context.dataDir, context.project),
          };
      // History names its projects and its speakers. What an agent could have written itself is believed about neither.
      const isFromAgent = !path || isInProject(context, path);
      const sources = ALIASES.has(source) ? ALIASES.get(source) : [source];
      const summary = await run(context, histories, {
        ...what,
        sources,
        isFromAgent,
        into: isFromAgent || workspace ? into : undefined,
      });
      return resultOf(summary);
    },
  });

const harvestSources = (histories: Histories) =>
  defineTool({
    title: 'List import sources',
    description:
      'List the sources that can be imported, what each has brought so far, and how many of its files this machine has.',
    annotations: { readOnlyHint: true },
    input: z.object({}),
    async run(_, { memory, project }) {
      return (await listSources(memory(), histories, project)).map(({ name, files }) => {
        const { lastAt = null, found, added } = sourceHistory(memory(), name);
        return {
          source: name,

          last_synced: lastAt,
          items_imported: found,
          frames_created: added,

          files_found: files,
        };
      });
    },
  });

const ingestSource = (histories: Histories) =>
  defineTool({
    title: 'Ingest a document',
    description:
      'Store a Markdown, text or PDF file, a web page, or the text given, as passages that can be recalled. A changed document replaces its old passages.',
    annotations: { idempotentHint: true, destructiveHint: true, openWorldHint: true },
    unmasked: ['content'],
    input: z.object({
      content: described(z.string().check(z.minLength(1)), 'A path, a URL, or the text itself.'),
      type_hint: z.optional(z.enum(TYPE_HINTS)),
      importance: z.optional(z.enum(['critical', 'important', 'normal'])),
      tags: z.optional(z.array(z.string()).check(z.maxLength(20))),
      workspace,
    }),
    async run({ content, type_hint, importance, tags = [], workspace }, context) {
      const into = writableWorkspace(context, workspace);
      const given = documentSourceOf(content, context.caller.cwd, type_hint);
      if ('url' in given) requireSetting(context, 'agents_ingest_outside');
      const hidden = new PrivateWords(recentPrivateHashes(context.dataDir, context.project));
      const what =
        'path' in given
          ? fileTarget(context, given.path)
          : { targets: ['url' in given ? given.url : textSource(hidden.maskRaw(given.text))] };
      const labels = tags.length > 0 ? { tags: hidden.maskRaw(tags.join(', ')) } : undefined;
      return resultOf(
        await run(context, histories, { ...what, sources: DOCUMENT_SOURCES, into, importance, labels }),
      );
    },
  });

export const harvestTools = (histories: Histories): Record<string, Tool> => ({
  harvest_import: harvestImport(histories),
  harvest_sources: harvestSources(histories),
  ingest_source: ingestSource(histories),
});
