import type { Dialect } from '@hive-mind/engine';
import { GEMINI } from './traits.js';

/** It gives no turn id, and nothing that tells a headless session from an interactive one. */
export const dialect: Dialect = { ...GEMINI };
