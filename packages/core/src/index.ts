export { WOKEN_IN, wakeInBackground } from './background.js';
export { changeSettings, changeSettingsOf, whileSettingsLocked } from './change-settings.js';
export { newcomer, previewReader, readerOf, viewsFor } from './context/audience.js';
export { brief } from './context/briefing.js';
export { compose, groundRemarks, memoryLine, type Quote } from './context/compose.js';
export {
  awarenessNotes,
  identityNotes,
  nameAndText,
  notesOfKind,
  priorityOf,
} from './context/named-notes.js';
export { pinnedRecords } from './context/pinned.js';
export {
  ALL_TIME,
  type Card,
  cardOf,
  type Excerpt,
  namesATopic,
  quoteCard,
  recentSessions,
  type SessionRef,
} from './context/session-cards.js';
export { serve } from './engine.js';
export { claimOf, tellingTerms } from './facts/claims.js';
export { HABIT_SESSIONS } from './facts/habits.js';
export { keyOf } from './facts/key.js';
export {
  groundsOf,
  headlineOf,
  LEARNED_TYPES,
  type LearnedLabels,
  type LearnedType,
  learnedKey,
  learnedLabels,
} from './facts/learned.js';
export { decisionsOf, type Fact, Facts, holds, isLearned, isRule, mayBeRule } from './facts/read.js';
export { rebuildFacts } from './facts/record.js';
export {
  addRule,
  correctMemory,
  editRule,
  findRule,
  giveVerdict,
  judgeRules,
  listRules,
  MAX_RULES,
  type Rule,
  ruleText,
  upheld,
} from './facts/rules.js';
export { type StandIn, standInsOf } from './facts/stand-ins.js';
export { mayStop, saveTrigger, triggersIn } from './facts/triggers.js';
export { verdictsIn } from './facts/verdicts.js';
export { errorIn, namesAnError } from './failures/error-lines.js';
export { failureText, readFailure } from './failures/failure-text.js';
export type { Removal, Selection } from './feature.js';
export { foldCase } from './fold-case.js';
export { gitIn, unlessItCannotTell } from './ground/git.js';
export { surveyGround, type Unsettled } from './ground/survey.js';
export type { NewFrame } from './ingest/appender.js';
export { BulkWriter } from './ingest/bulk-writer.js';
export { storeDetails } from './ingest/details.js';
export { drain } from './ingest/drain.js';
export { type Ingested, Intake } from './ingest/intake.js';
export { type MirroredFolder, mirrorPath, pruneMirrored, storeMirrored } from './ingest/mirrors.js';
export { fingerprintsOf, occurrenceId, occurrencesOf, recordOccurrence } from './ingest/occurrences.js';
export { recordParagraphs, storePassages } from './ingest/passages.js';
export { Reading } from './ingest/reading.js';
export { restoreRecord } from './ingest/restore-record.js';
export { type Saved, save } from './ingest/save.js';
export { spoolDir, waitingFiles } from './ingest/spool-files.js';
export { correct, repeatSave, saveAsUser } from './ingest/user-saves.js';
export {
  type ConfigFolder,
  type ConfigRecord,
  type InstallRecord,
  installedHosts,
  installRecordPath,
  readInstallRecord,
} from './install-records.js';
export { removeInstructionFiles, writeInstructionFiles } from './instruction-files.js';
export { lookUp } from './look-up.js';
export { type DataFolder, Memory, type MemoryOptions, type Upkeep, type View } from './memory.js';
export { catchUp, openMemory } from './open-memory.js';
export { clonesOf, rowsOf } from './projects/clones.js';
export { earlierSelves, mergeAdvice } from './projects/earlier-selves.js';
export { areLinked, linkedKeys, linkProjects, unlinkProjects } from './projects/links.js';
export { findProject, keyNamed, projectAt, refusePersonal } from './projects/naming.js';
export { encodeProjectNote, saveNote } from './projects/notes.js';
export { type Reconciled, reconcileNotes } from './projects/reconcile-notes.js';
export { servePrompt } from './prompt-engine.js';
export { explainHook, type HookExplanation } from './reports/explain-hook.js';
export { checkHealth, diagnose } from './reports/health.js';
export type { Health, HostHealth, Spending } from './reports/health-report.js';
export { NO_NODE_SUFFIX } from './reports/hook-logs.js';
export {
  type InjectedMemory,
  type InjectionStep,
  injectedReport,
  injectionsOf,
  occasionOf,
  type RecordedInjection,
  reread,
} from './reports/injected.js';
export {
  allRecords,
  allTombstones,
  countStanding,
  isoTime,
  listProjects,
  listSessions,
  type ProjectSummary,
  type SessionSummary,
  type TombstoneRecord,
} from './reports/listings.js';
export { conditionOf, type Filter } from './search/filter.js';
export { matchingPassage, matchingSpan } from './search/passage.js';
export { quoted } from './search/postings.js';
export { type Hit, type SearchOptions, search } from './search/search.js';
export { rebuildIndex, termsOfFrame } from './search/term-index.js';
export { tokenize } from './search/tokenizer.js';
export { completedAmong, fullId, fullSessionId } from './short-ids.js';
export { documentId } from './store/documents.js';
export { provenanceOf } from './store/format-1.js';
export {
  byTime,
  FROM_FRAMES,
  RARE_KIND,
  recordsByNumber,
  recordsNumbered,
  selectRecords,
  storedRecords,
} from './store/frames.js';
export { tryLock } from './store/lock.js';
export { SCHEMA_VERSION } from './store/migrations/index.js';
export { openForWriting, openScratchStore } from './store/open-store.js';
export {
  adoptRemote,
  allProjectRows,
  frameRange,
  IN_RANGE,
  lastFrameNo,
  projectRowsNumbered,
  refile,
} from './store/projects.js';
export { READABLE, RECALLABLE } from './store/readable.js';
export { DOCUMENT_HOST, type SessionSighting, touchSession } from './store/sessions.js';
export { addonFile, loadSqlite, openDatabase } from './store/sqlite.js';
export { LIST, type SqlValue, Store } from './store/store.js';
export { StoreError, UserError } from './store/store-error.js';
export { deleteStore, requireRemovable, sparePath } from './store/store-files.js';
export {
  addTombstone,
  barredFactId,
  liftTombstone,
  TOMBSTONE_REASONS,
  type TombstoneReason,
  tombstoneOf,
} from './store/tombstones.js';
export { backUpStore, backupPath } from './upkeep/backups.js';
export { compact, removeLapsed, TEMPORARY_DAYS } from './upkeep/compact.js';
export { announceWrite, releaseStore, scrubFeatures, settingsOf } from './upkeep/features.js';
export { forget, selectFrames } from './upkeep/forget.js';
export { keptByUser, learnedFrom } from './upkeep/learned-from.js';
export { type MaintenanceReport, type MaintenanceSteps, maintain } from './upkeep/maintain.js';
export { setPinned } from './upkeep/pins.js';
export { reconcileIndex } from './upkeep/reconcile-index.js';
export { redactAgain } from './upkeep/redact-again.js';
export { removeFrames, removeMany } from './upkeep/remove.js';
export { spareCopy } from './upkeep/spare.js';
