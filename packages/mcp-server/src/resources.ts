import { isAbsolute } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { brief, newcomer } from '@hive-mind/core';
import { readableViews, requireReadable, type ToolContext } from '@hive-mind/kit/tools';
import { cognifyLazily } from '@hive-mind/knowledge';
import { clip, expandHome, oneLine } from '@hive-mind/shim-core/internal';
import { awarenessFor } from './awareness-tools.js';
import { latestFrames } from './contents.js';
import { IDENTITY_FIELDS, identityFor } from './identity-tools.js';
import { bounded } from './shown.js';
import { activeSkills } from './skills.js';
import { describeWorkspace, statsOf } from './workspace-tools.js';

export interface Resource {
  /** It may end in one `{variable}`, which `read` is given. */
  uri: string;
  title: string;
  description: string;
  /** The result is sent as JSON. */
  read(context: ToolContext, variable: string): unknown;
}

const RECENT_FRAMES = 20;
const SUMMARY_FIELD_CHARS = 200;

function identitySummary(context: ToolContext) {
  const identity = identityFor(context);
  const lines = IDENTITY_FIELDS.filter((field) => identity[field]).map(
    (field) => `${field}: ${clip(oneLine(identity[field] ?? ''), SUMMARY_FIELD_CHARS)}`,
  );
  return { configured: identity.configured, summary: lines.join('\n') };
}

function projectContext(context: ToolContext, path: string) {
  const memory = context.memory();
  // In `context/project/home/ada/shop`, one slash serves both the URI and the path.
  const project = requireReadable(context, isAbsolute(expandHome(path)) ? path : `/${path}`);
  const audience = { ...newcomer(project), host: context.caller.host ?? '' };
  const { text = '', items = [] } = brief(memory, audience, memory.settings.briefing_bytes) ?? {};
  return { project: project.key, briefing: text, ids: items.map(({ id }) => id) };
}

export const RESOURCES: Resource[] = [
  {
    uri: 'memory://personal/stats',
    title: 'Statistics',
    description: 'How much is known: this project and personal notes together.',
    read(context) {
      const views = readableViews(context);
      cognifyLazily(views);
      return { uri: 'memory://personal/stats', ...statsOf(views) };
    },
  },
  { uri: 'memory://identity', title: 'Identity', description: 'Who the user is.', read: identityFor },
  {
    uri: 'memory://identity/summary',
    title: 'Identity in brief',
    description: 'Who the user is, in a few lines.',
    read: identitySummary,
  },
  {
    uri: 'memory://awareness',
    title: 'Under way',
    description: "This project's open tasks, pending items and flags.",
    read: (context) => awarenessFor(context),
  },
  {
    uri: 'memory://context/recent',
    title: 'Recent memories',
    description: 'The latest messages and notes of this project, newest first.',
    read: (context) => bounded(latestFrames(readableViews(context), RECENT_FRAMES)),
  },
  {
    uri: 'memory://skills/active',
    title: 'Skills',
    description: "Captured skills, and the Markdown files in the data folder's skills folder.",
    read: activeSkills,
  },
  {
    uri: 'memory://workspace/{id}',
    title: 'A workspace',
    description: 'One workspace, by an id from list_workspaces.',
    read: (context, id) => describeWorkspace(context, requireReadable(context, id)),
  },
  {
    uri: 'memory://context/project/{path}',
    title: "A project's briefing",
    description: 'What a new session in that folder is told.',
    read: projectContext,
  },
];

export const isTemplate = ({ uri }: Resource): boolean => uri.endsWith('}');

/** A variable is an id or a path, so it may hold slashes, escaped or not. */
export function findResource(uri: string): { resource: Resource; variable: string } | undefined {
  for (const resource of RESOURCES) {
    const [start = ''] = resource.uri.split('{');
    const rest = uri.slice(start.length);
    if (uri.startsWith(start) && isTemplate(resource) === (rest !== ''))
      return { resource, variable: percentDecode(rest) };
  }
  return undefined;
}
