export { harvestWithProgress } from './commands.js';
export { type DialogueEntry, endOfDialogue, readDialogue, textIn, turnsOfDialogue } from './dialogue.js';
export type { Histories, HistorySource, ReadOptions } from './history-source.js';
export { fileChunks, readJsonLines } from './json-lines.js';
export type { MemoryFiles, MemoryPart } from './memory-files/description.js';
export { patchedFiles } from './patch.js';
export { MAX_TAIL_BYTES, onceWritten, readFrom, readHead, readTail } from './peek.js';
export type { SeenIds } from './seen-ids.js';
export { endCommand, type Step } from './steps.js';
export { summaryLines } from './summary-lines.js';
export { surveyHistory } from './survey.js';
export type { ImportSummary } from './tally.js';
export { findTranscripts, lastWritten } from './transcripts.js';
export {
  answerTo,
  endOfTurn,
  isTurnEvent,
  latestDetails,
  newTurn,
  type TurnDraft,
  turnEvents,
} from './turn-draft.js';
