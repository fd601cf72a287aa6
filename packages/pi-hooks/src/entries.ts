// A session's entries have one shape in pi's API, which the extension reads, and in its files.
import { type DialogueEntry, textIn } from '@hive-mind/harvest';
import {
  type Action,
  asArray,
  asRecord,
  asString,
  expandHome,
  type HostIdentity,
  type JsonObject,
} from '@hive-mind/shim-core/internal';

export const PI: HostIdentity = {
  source: 'pi',
  traits: {
    instructionFiles: [['AGENTS.md', 'CLAUDE.md']],
    briefing: 'first-prompt',
    oneSessionPerProcess: true,
    sessionVariable: 'PI_SESSION_ID',
  },
};

const EXIT_LINE = /\s*Command exited with code \d+$/m;

/** pi keeps only what a template expands to, so the extension notes what was typed in an entry of this type. */
export const TYPED = 'hive-mind-typed';

/** `/skill:name` and an `@file` argument each put their text before the user's own. */
export const typedIn = (prompt: string): string =>
  prompt
    .replace(/^<skill name="([^"]*)"[\s\S]*?<\/skill>\s*/, '/skill:$1 ')
    .replace(/<file name="([^"]*)">[\s\S]*?<\/file>\s*/g, '@$1 ')
    .trim();

export function actionOf(tool: unknown, input: unknown): Action {
  const { command, path } = asRecord(input);
  if (tool === 'bash' || tool === 'powershell') return { command: asString(command) };
  return {
    files:
      tool === 'write' || tool === 'edit'
        ? [asString(path) ?? []].flat().map((file) => expandHome(file.replace(/^@/, '')))
        : [],
  };
}

/** A call that was refused is an error too, but has no exit code. */
export function endingOf({ content, isError }: JsonObject): { output: string; hasPassed?: boolean } {
  const [output = '', after] = textIn(content).split(EXIT_LINE);
  return { output, hasPassed: isError && after === undefined ? undefined : !isError };
}

function entryOf(record: JsonObject, typed?: string): DialogueEntry | undefined {
  const [message, timestamp] = [asRecord(record.message), asString(record.timestamp)];
  if (message.role === 'user') return { timestamp, prompt: typed ?? typedIn(textIn(message.content)) };
  if (message.role === 'toolResult') return { timestamp, resultOf: message.toolCallId, ...endingOf(message) };
  if (message.role !== 'assistant') return undefined;
  const calls = asArray(message.content)
    .map(asRecord)
    .flatMap((part) =>
      part.type === 'toolCall' ? { id: part.id, ...actionOf(part.name, part.arguments) } : [],
    );
  const isCutShort = message.stopReason === 'aborted' || message.stopReason === 'error';
  return { timestamp, said: isCutShort ? '' : textIn(message.content), calls };
}

/** Reads entries in order. */
export function entryReader(): (record: JsonObject) => DialogueEntry | undefined {
  let typed: string | undefined;
  return (record) => {
    const entry = entryOf(record, typed);
    // It is empty for a prompt that another extension sent.
    if (record.customType === TYPED) typed = asString(record.data) ?? '';
    else if (entry) typed = undefined;
    return entry;
  };
}
