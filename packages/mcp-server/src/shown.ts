// Frames as tools give them: with where each is from, and small enough for a model's context.
import { matchingPassage } from '@hive-mind/core';
import { type MemoryRecord, PERSONAL } from '@hive-mind/shim-core/internal';

export const PROVENANCES = ['user_stated', 'tool_verified', 'agent_inferred', 'system'] as const;

/** The frames of one result share this much text. A host may warn from 10,000 tokens on. */
const TEXT_CHARS = 20_000;
const LISTED_ENTRIES = 5;

export function whole<Frame extends MemoryRecord>(frame: Frame) {
  const from = frame.project === PERSONAL ? PERSONAL : `workspace:${frame.project}`;
  const source = frame.author === 'user' ? 'user_stated' : (frame.labels?.provenance ?? 'agent_inferred');
  return { ...frame, source, from };
}

/** A frame that is too long gives the passage that best matches `query`, and says so. */
export function bounded<Frame extends MemoryRecord>(frames: Frame[], query = '', budget = TEXT_CHARS) {
  const share = Math.floor(budget / frames.length);
  return frames.map((frame) => {
    const { project_root, cwd, host_version, match_by_text, commands, ...kept } = whole(frame);
    const isCut = frame.content.length > share;
    return {
      ...kept,
      content: isCut ? matchingPassage(frame, query, share) : frame.content,
      files: frame.files?.slice(0, LISTED_ENTRIES),
      truncated: isCut || undefined,
    };
  });
}
