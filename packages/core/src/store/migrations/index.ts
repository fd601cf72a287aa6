import type { Store } from '../store.js';
import first from './001-first.js';
import addProvenance from './002-provenance.js';

/** SQL, or a function for what SQL alone cannot do. */
export type Migration = string | ((store: Store) => void);

/** Append only. A store's `user_version` is the number of these that it has had. */
export const MIGRATIONS: readonly Migration[] = [first, addProvenance];
export const SCHEMA_VERSION = MIGRATIONS.length;
