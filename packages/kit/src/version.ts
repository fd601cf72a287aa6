import manifest from '../package.json' with { type: 'json' };

/** All packages are versioned together. */
export const VERSION: string = manifest.version;
