import {
  correctMemory,
  encodeProjectNote,
  fullId,
  type Saved,
  saveAsUser,
  setPinned,
  UserError,
  upheld,
} from '@hive-mind/core';
import { type CommonOptions, command, notAFolder, readText, report, tell, withMemory } from '@hive-mind/kit';
import {
  IMPORTANCE_LEVELS,
  type Importance,
  isWhollyPrivate,
  MAX_CONTENT_CHARS,
  PERSONAL,
  passageFrom,
  SAVED_BY_USER,
  scrub,
  whatIsLeftOut,
} from '@hive-mind/shim-core/internal';
import { type Command, Option } from 'commander';
import { FEATURES } from '../features.js';
import { withoutPrivateWords } from '../private-words.js';
import { tellOfTriggers } from './triggers.js';

interface SaveOptions extends CommonOptions {
  personal?: boolean;
  importance: Importance;
  file?: string;
}

const MAX_SAVE_BYTES = 2 * 2 ** 20;

/** Someone chose to save this text, so it is split where a captured message would be cut. */
function splitToFit(text: string): string[] {
  const parts: string[] = [];
  let start = 0;
  do {
    const { end } = passageFrom(text, start, MAX_CONTENT_CHARS);
    parts.push(text.slice(start, end));
    start = end;
  } while (start < text.length);
  return parts;
}

export function savedId({ id, saved, reason }: Saved): string {
  if (!saved) throw new UserError(reason);
  if (reason) tell(reason);
  return id;
}

export function reportSaved(options: CommonOptions, text: string, result: object, line: string): void {
  const left_out = whatIsLeftOut(text);
  report(options, { ...result, left_out }, () => (left_out ? [line, left_out] : line));
}

function saveText(text: string, options: SaveOptions): Promise<void> {
  return withMemory(FEATURES, (memory, here) => {
    if (isWhollyPrivate(text)) throw new UserError(`Nothing was saved. ${whatIsLeftOut(text) ?? ''}`);
    const project = options.personal ? { key: PERSONAL } : here;
    const ids = splitToFit(scrub(withoutPrivateWords(memory, here, text))).map((part) => {
      const note = {
        ...SAVED_BY_USER,
        text: part,
        source: 'cli',
        project,
        cwd: process.cwd(),
        importance: options.importance,
      };
      return savedId(upheld(memory, saveAsUser(memory, encodeProjectNote(memory, note)), note.source));
    });
    reportSaved(options, text, { saved: ids.length, ids }, `Saved ${ids.join(', ')} to ${project.key}.`);
  });
}

function saveCommand(program: Command, usage: string, description: string): Command {
  return command(program, usage, description)
    .option('--personal', 'keep it for every project')
    .addOption(
      new Option('--importance <level>', 'critical makes it a standing rule')
        .choices(IMPORTANCE_LEVELS)
        .default('important'),
    );
}

export function addSaveCommands(program: Command): void {
  saveCommand(program, 'remember <text...>', 'save a note').action((words: string[], options: SaveOptions) =>
    saveText(words.join(' '), options),
  );

  saveCommand(program, 'save-session', 'save a longer text from stdin or a file')
    .option('--file <file>', 'read this file', notAFolder)
    .action(async (options: SaveOptions) => saveText(await readText(options.file, MAX_SAVE_BYTES), options));

  command(program, 'correct <id> <text...>', 'say what holds now in place of a memory').action(
    (start: string, words: string[], options: CommonOptions) =>
      withMemory(FEATURES, (memory, here) => {
        const id = fullId(memory, start);
        const text = withoutPrivateWords(memory, here, words.join(' '));
        const ids = [savedId(correctMemory(memory, id, text, 'cli'))];
        tellOfTriggers(memory, here, ids);
        reportSaved(
          options,
          words.join(' '),
          { saved: 1, ids, corrects: id },
          `Saved ${ids[0]}, which replaces ${id}.`,
        );
      }),
  );

  for (const [name, description, pinned] of [
    ['pin', 'put a memory in every briefing of its project, and keep it for good', true],
    ['unpin', 'undo pin', false],
  ] as const) {
    command(program, `${name} <id>`, description).action((start: string, options: CommonOptions) =>
      withMemory(FEATURES, (memory) => {
        const { id, pinned: wasPinned = false } = memory.require(fullId(memory, start)).record;
        setPinned(memory, id, pinned);
        const [done, needless] = pinned ? ['Pinned', 'was pinned already'] : ['Unpinned', 'was not pinned'];
        report(options, { id, pinned }, () =>
          wasPinned === pinned ? `${id} ${needless}.` : `${done} ${id}.`,
        );
      }),
    );
  }
}
