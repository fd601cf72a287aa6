import { UserError } from '@hive-mind/core';
import { isOfficeFile } from './archives.js';
import type { Histories } from './history-source.js';
import type { Input } from './input.js';
import { headRecords } from './input-lines.js';
import { isMeantAsJson, jsonRecords } from './json-records.js';

/** A file that people bring in good faith, and that holds nothing to import. */
export interface Cause {
  /** Follows the file's name. */
  says: string;
  /** It shows that the files around it are an export, and not documents. */
  marksExport?: boolean;
  /** Nothing is lost by passing over it. */
  isHarmless?: boolean;
  test(input: Input, histories: Histories): boolean;
}

const has =
  (...patterns: RegExp[]) =>
  ({ head }: Input) =>
    patterns.every((pattern) => pattern.test(head));

const TAKEOUT =
  'is from Google Takeout, but not from the product that holds Gemini chats. Export "My Activity", and within it "Gemini Apps".';

/** The first that fits a file is given, and of several files, the one whose cause comes first. */
export const CAUSES: readonly Cause[] = [
  {
    says: 'is a download manifest, with links but no chats. Download the conversations zip that it lists, and harvest that.',
    marksExport: true,
    test: has(
      /^\s*[[{]/,
      /"(?:export_url|download_url|url|link)"\s*:\s*"https?:/,
      /"data_files"|conversations[\w.-]*\.zip|"conversations"/,
    ),
  },
  { says: TAKEOUT, marksExport: true, test: has(/^\s*\[/, /"header"\s*:/, /"time"\s*:/) },
  {
    says: TAKEOUT,
    marksExport: true,
    test: has(/^\s*</, /mdl-(?:grid|cell|typography)/, /outer-cell|<title>My Activity/),
  },
  {
    says: TAKEOUT,
    marksExport: true,
    test: ({ name }) =>
      /(?:^|[\\/])(?:archive_browser|gemini_(?:gems|scheduled_actions)_data)\.html$/.test(name),
  },
  {
    says: "is ChatGPT's viewer page. Harvest the zip, or the conversations.json beside it.",
    marksExport: true,
    test: has(/^\s*</, /<title>ChatGPT Data Export|var jsonData\s*=/),
  },
  {
    says: "holds Claude's projects or memories, not its chats. Those are in conversations.json.",
    marksExport: true,
    test: has(/^\s*[[{]/, /"(?:prompt_template|conversations_memory|project_memories)"\s*:/),
  },
  {
    says: 'holds an empty list: there are no chats in it.',
    isHarmless: true,
    test: has(/^\s*(?:\[\s*\]|\{\s*"conversations"\s*:\s*\[\s*\]\s*\})\s*$/),
  },
  {
    says: 'was written by `export`. Read it with `import`.',
    test: (input) =>
      ['id', 'host', 'session_id', 'importance'].every((key) => key in (headRecords(input)[0] ?? {})),
  },
  {
    says: "is an agent's transcript, which is read only as a file of its own, in UTF-8. Unpack or save it so, and name it.",
    test: (input, histories) => histories.some((source) => headRecords(input).some(source.recognises)),
  },
  {
    says: 'is an archive other than a zip. Unpack it, and harvest the folder.',
    test: ({ head }) =>
      ['\x1f\ufffd\x08', '7z\ufffd', 'Rar!'].some((mark) => head.startsWith(mark)) ||
      head.startsWith('ustar', 257),
  },
  { says: 'is an Office file. Save it as PDF or as text.', test: isOfficeFile },
  {
    says: 'is a SQLite database, but of no program whose history harvest reads.',
    test: has(/^SQLite format 3\0/),
  },
  { says: 'is empty.', test: ({ head }) => head.trim() === '' },
];

/** What the services call the file that holds the chats, or a part of them. */
export const isListOfChats = (name: string): boolean =>
  /(?:^|[\\/])conversations(?:-[\w-]+)?\.json$/.test(name);

/** For a file that no source recognised. */
export async function explainUnknown(input: Input, cause?: Cause): Promise<string> {
  if (cause) return `${input.name} ${cause.says}`;
  try {
    if (isMeantAsJson(input)) for await (const _ of jsonRecords(input)) break;
  } catch (error) {
    if (error instanceof UserError) return error.message;
  }
  const kind =
    input.head.includes('\0') || /\ufffd.{0,8}\ufffd/s.test(input.head) ? 'is binary or encrypted, and ' : '';
  return `${input.name} ${kind}holds no history or document in a format that harvest reads.`;
}
