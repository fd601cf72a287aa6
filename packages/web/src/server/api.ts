// `GET /api/<name>` for each of READS, and `POST /api/<name>` for each of WRITES. The page takes its types from here.
import { healthReads } from './health-api.js';
import { memoryReads, memoryWrites } from './memory-api.js';
import { meshReads, meshWrites } from './mesh-api.js';
import { rulesReads, rulesWrites } from './rules-api.js';
import { terminalReads, terminalWrites } from './terminals/api.js';
import { wikiReads } from './wiki-api.js';

export const READS = {
  ...memoryReads,
  ...rulesReads,
  ...wikiReads,
  ...meshReads,
  ...healthReads,
  ...terminalReads,
};
export const WRITES = { ...memoryWrites, ...rulesWrites, ...meshWrites, ...terminalWrites };
