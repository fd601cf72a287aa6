import { readFileSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { decode, EncodingError } from '@hive-mind/kit';
import { readableViews, readableWorkspace, type ToolContext } from '@hive-mind/kit/tools';
import { clip, ifExists, listDir, redact } from '@hive-mind/shim-core/internal';
import { capturedSkills } from './contents.js';

const MAX_SKILLS = 100;
const TEXT_CHARS = 60_000;

/** One file that cannot be read must not cost the others. */
function contentOf(path: string): { content: string; error?: string } {
  try {
    return { content: redact(decode(path, readFileSync(path))) };
  } catch (error) {
    if (error instanceof EncodingError) return { content: '', error: error.message };
    throw error;
  }
}

/** `skills/<name>.md`, or `skills/<name>/SKILL.md`. */
function skillFiles(dataDir: string) {
  const dir = join(dataDir, 'skills');
  return listDir(dir).flatMap((entry) => {
    const isMarkdown = /\.(?:md|markdown)$/i.test(entry);
    const path = isMarkdown ? join(dir, entry) : join(dir, entry, 'SKILL.md');
    const stats = entry.startsWith('.') ? undefined : ifExists(() => statSync(path));
    if (!stats?.isFile()) return [];
    const name = isMarkdown ? basename(entry, extname(entry)) : entry;

    return [{ name, source: 'file', path, updated_at: stats.mtime.toISOString(), ...contentOf(path) }];
  });
}

export function activeSkills(context: ToolContext) {
  if (!readableWorkspace(context)) return [];
  const captured = capturedSkills(readableViews(context)).map(
    ({ skill_id, host, id, created_at, content }) => ({
      name: skill_id,
      source: host,
      id,
      updated_at: created_at,
      content,
    }),
  );
  const skills = [...skillFiles(context.dataDir), ...captured].slice(0, MAX_SKILLS);
  const share = Math.floor(TEXT_CHARS / skills.length);
  return skills.map(({ content, ...skill }) => ({
    ...skill,
    content: clip(content, share),
    truncated: content.length > share || undefined,
  }));
}
