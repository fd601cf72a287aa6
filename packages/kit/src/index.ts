export { dateOrAge, isoDate, nonEmpty, notAFolder, readText, UsageError, wholeNumber } from './arguments.js';
export { decode, decoderFor, EncodingError } from './decode.js';
export { dataFolder, type Feature } from './feature.js';
export { count, localTime, memories, printable, recordLines, table } from './format.js';
export { healthLines } from './health-lines.js';
export { type CommonOptions, command, createProgram, isExpected, runProgram } from './program.js';
export { ask, confirm, hasTerminal, print, report, tell, withProgress } from './terminal.js';
export { VERSION } from './version.js';
export { withMemory } from './with-memory.js';
