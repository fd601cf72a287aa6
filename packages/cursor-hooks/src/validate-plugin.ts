// Cursor has no validator to run, so this holds a plugin folder to Cursor's published rules, and then runs it.
import { cpSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import {
  type Finding,
  type HostDescription,
  inScratchFolder,
  ok,
  PLUGIN_ICON_PIXELS,
  problem,
  prove,
  proveServer,
  readSite,
} from '@hive-mind/installer';
import {
  asArray,
  asRecord,
  type JsonObject,
  MCP_SERVER_NAME,
  parseObject,
} from '@hive-mind/shim-core/internal';

export const MANIFEST = '.cursor-plugin/plugin.json';
export const ROOT = 'CURSOR_PLUGIN_ROOT';

const NAME = /^[a-z0-9](?:[a-z0-9.-]*[a-z0-9])?$/;
/** Cursor refuses a manifest with any other. */
const FIELDS =
  `name displayName description version minClientVersions author publisher homepage repository license logo
  keywords category tags commands agents skills rules hooks variables mcpServers`.split(/\s+/);
const PNG_SIGNATURE = '89504e470d0a1a0a';

const isFile = (path: string) => existsSync(path) && statSync(path).isFile();
const readObject = (path: string) =>
  isFile(path) ? parseObject(readFileSync(path, 'utf8').trimStart()) : undefined;

function isIcon(path: string): boolean {
  const bytes = readFileSync(path);
  const isPng = bytes.length > 24 && bytes.toString('hex', 0, 8) === PNG_SIGNATURE;
  return isPng && [16, 20].every((offset) => bytes.readUInt32BE(offset) === PLUGIN_ICON_PIXELS);
}

function* manifestFaults(folder: string, manifest: JsonObject): Generator<string> {
  if (typeof manifest.name !== 'string' || !NAME.test(manifest.name))
    yield 'The name must be lowercase letters and digits, with only "-" and "." between them.';
  for (const field of Object.keys(manifest))
    if (!FIELDS.includes(field)) yield `Cursor does not accept "${field}" in a manifest.`;

  for (const field of ['logo', 'hooks', 'mcpServers']) {
    const path = manifest[field];
    if (typeof path !== 'string' || isAbsolute(path) || path.split(/[\\/]/).includes('..'))
      yield `"${field}" must be a relative path inside the plugin.`;
    else if (!isFile(join(folder, path))) yield `${path} is missing.`;
    else if (field === 'logo' && !isIcon(join(folder, path)))
      yield `${path} must be a PNG of ${PLUGIN_ICON_PIXELS} by ${PLUGIN_ICON_PIXELS} pixels.`;
    else if (field !== 'logo' && !readObject(join(folder, path))) yield `${path} is not a JSON object.`;
  }
}

/** A copy is run, which shows that it needs nothing around it, and leaves the folder as it was. */
function rehearse(host: HostDescription, folder: string, manifest: JsonObject): Promise<Finding[]> {
  return inScratchFolder(async (copy) => {
    cpSync(folder, copy, { recursive: true, filter: (path) => path !== join(folder, '.git') });
    const expanded = (field: string) => {
      const path = join(copy, String(manifest[field]));
      const root = JSON.stringify(copy.replaceAll('\\', '/')).slice(1, -1);
      writeFileSync(path, readFileSync(path, 'utf8').split(`\${${ROOT}}`).join(root));
      return path;
    };
    const hooksPath = expanded('hooks');
    const site = readSite({ ...host, configPath: () => hooksPath });
    const server = asRecord(asRecord(readObject(expanded('mcpServers'))?.mcpServers)[MCP_SERVER_NAME]);
    return [
      ...site.missing.map((line) => problem(line.replace(copy, () => folder))),
      await prove(site),
      await proveServer(
        { command: String(server.command), args: asArray(server.args).map(String) },
        site.env,
      ),
    ];
  });
}

export async function validatePlugin(host: HostDescription, folder: string): Promise<Finding[]> {
  const manifest = readObject(join(folder, MANIFEST));
  if (!manifest) return [problem(`${join(folder, MANIFEST)} is missing, or is not a JSON object.`)];
  const faults = [...manifestFaults(folder, manifest)];
  if (faults.length > 0) return faults.map(problem);
  return [ok("The manifest and the icon meet Cursor's rules."), ...(await rehearse(host, folder, manifest))];
}
