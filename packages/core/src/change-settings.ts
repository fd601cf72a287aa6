import {
  dataPath,
  type JsonObject,
  makePrivateDir,
  PRIVATE_FILE_MODE,
  readSettingsFile,
} from '@hive-mind/shim-core/internal';
import writeFileAtomic from 'write-file-atomic';

/** `undefined` goes back to the default. Settings that this version does not know are kept. */
export function changeSettings(dataDir: string, changes: JsonObject): void {
  const text = `${JSON.stringify({ ...readSettingsFile(dataDir), ...changes }, null, 2)}\n`;
  makePrivateDir(dataDir);
  writeFileAtomic.sync(dataPath(dataDir, 'config'), text, { mode: PRIVATE_FILE_MODE });
}
