import { holdsUpTrigger } from '@hive-mind/actions';
import { compact, forget, reconcileIndex, TEMPORARY_DAYS, UserError } from '@hive-mind/core';
import {
  defineTool,
  described,
  editableWorkspace,
  requireSetting,
  workspaceArgument,
} from '@hive-mind/kit/tools';
import { mergedKey } from '@hive-mind/shim-core/internal';
import * as z from 'zod/mini';
import { framesOn } from './contents.js';

const days = z.number().check(z.gte(0), z.lte(36_500));

export const cleanupFrames = defineTool({
  title: 'Clean up memories',
  description:
    '"compact" removes old prompts that were never answered, and "reconcile" mends the search index. "wipe_imports" and "wipe_all" erase a workspace\'s imported memories, or all of them, for good, and need the user\'s permission.',
  annotations: { destructiveHint: true, idempotentHint: true },
  input: z.object({
    mode: z.enum(['compact', 'wipe_imports', 'wipe_all', 'reconcile']),
    workspace: workspaceArgument,
    session: described(z.optional(z.string()), 'Compact only this session.'),
    max_temp_age_days: described(z._default(days, TEMPORARY_DAYS), "Fewer days need the user's permission."),
  }),
  run({ mode: action, workspace, session, max_temp_age_days: days }, context) {
    const memory = context.memory();
    if (action === 'reconcile') return { action, fts_fixed: reconcileIndex(memory) };

    const isRoutine = action === 'compact' && days >= TEMPORARY_DAYS;
    if (!isRoutine) requireSetting(context, 'agents_bulk_wipe');
    if (action === 'compact') {
      // Hooks do the routine kind in every project anyway.
      const only = isRoutine && !workspace ? undefined : editableWorkspace(context, workspace);
      const project = only && mergedKey(memory.settings, only.key);
      return { action, temporary_pruned: compact(memory, { session, project, days }) };
    }
    const project = editableWorkspace(context, workspace);
    const views = memory.viewsOf(project, { personal: false });
    const frames = framesOn(views, { importedOnly: action === 'wipe_imports' }).filter(
      ({ pinned }) => !pinned,
    );
    if (holdsUpTrigger(memory, frames))
      throw new UserError(
        'A rule here has a trigger, which only the user can remove, with: hive-mind rules trigger <id> --remove',
      );
    const selection = action === 'wipe_all' ? { project: project.key } : {};
    return { action, frames_deleted: frames.length, unscrubbed: forget(memory, frames, selection) };
  },
});
