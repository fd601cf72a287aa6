import type { Input } from './input.js';
import type { FormatReader } from './reader.js';
import { antigravityReader } from './sources/antigravity.js';
import { chatGptExport } from './sources/chatgpt.js';
import { claudeAiExport } from './sources/claude-ai.js';
import { claudeMemReader } from './sources/claude-mem.js';
import { continueReader } from './sources/continue.js';
import { geminiTakeout } from './sources/gemini-takeout.js';
import { oldHiveMindReader } from './sources/hive-mind-0.4.js';
import { markdownReader } from './sources/markdown.js';
import { messagesReader } from './sources/messages.js';
import { pdfReader } from './sources/pdf.js';
import { perplexityExport } from './sources/perplexity.js';
import { plainTextReader } from './sources/plain-text.js';
import { webPageReader } from './sources/web-page.js';
import { windsurfReader } from './sources/windsurf.js';

/** Asked in this order. Only the reading thread may import this file: see `reader.ts`. */
export const READERS: readonly FormatReader[] = [
  chatGptExport,
  claudeAiExport,
  geminiTakeout,
  perplexityExport,
  antigravityReader,
  claudeMemReader,
  continueReader,
  oldHiveMindReader,
  windsurfReader,
  messagesReader,
  pdfReader,
  webPageReader,
  markdownReader,
  plainTextReader,
];

export async function readerFor(
  input: Input,
  readers: readonly FormatReader[],
): Promise<FormatReader | undefined> {
  for (const reader of readers) if (await reader.recognises(input)) return reader;
  return undefined;
}
