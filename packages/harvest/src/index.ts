export { harvestWithProgress } from './commands.js';
export {
  type Histories,
  type HistorySource,
  newTurn,
  type ReadOptions,
  type TurnDraft,
  turnEvents,
} from './history-source.js';
export { fileChunks, readJsonLines } from './json-lines.js';
export { patchedFiles } from './patch.js';
export { isWithin } from './paths.js';
export { MAX_TAIL_BYTES, readHead, readTail } from './peek.js';
export type { SeenIds } from './seen-ids.js';
export { summaryLines } from './summary-lines.js';
export { surveyHistory } from './survey.js';
export type { ImportSummary } from './tally.js';
export { findTranscripts, lastWritten } from './transcripts.js';
