// Hosts that have no hooks for us, and get the MCP server alone.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type McpHost, preferredPath } from '@hive-mind/installer';
import { type Env, homeDir, listDir } from '@hive-mind/shim-core/internal';

const isWindows = () => process.platform === 'win32';
const isMac = () => process.platform === 'darwin';
const inHome = (env: Env, ...parts: string[]) => join(homeDir(env), ...parts);

/** Where command-line tools keep their settings. */
const configHome = (env: Env) =>
  isWindows()
    ? env.APPDATA || inHome(env, 'AppData', 'Roaming')
    : env.XDG_CONFIG_HOME || inHome(env, '.config');
/** Where desktop applications do. */
const appData = (env: Env) => (isMac() ? inHome(env, 'Library', 'Application Support') : configHome(env));

/** Installed from the Microsoft Store, it reads a private copy of the folder. */
function claudeDesktopHome(env: Env): string {
  const packages = env.LOCALAPPDATA && join(env.LOCALAPPDATA, 'Packages');
  const copies = packages
    ? listDir(packages)
        .filter((name) => name.startsWith('Claude_'))
        .map((name) => join(packages, name, 'LocalCache', 'Roaming', 'Claude'))
    : [];
  return copies.find((folder) => existsSync(folder)) ?? join(appData(env), 'Claude');
}

const windsurfHome = (env: Env) => inHome(env, '.codeium', 'windsurf');
const vsCodeHome = (env: Env) => join(appData(env), 'Code', 'User');
const continueHome = (env: Env) => env.CONTINUE_GLOBAL_DIR || inHome(env, '.continue');
const antigravityHome = (env: Env) => inHome(env, '.gemini', 'antigravity');
const zedHome = (env: Env) =>
  isMac() ? inHome(env, '.config', 'zed') : join(configHome(env), isWindows() ? 'Zed' : 'zed');

/** Newer builds have moved the file, and nothing tells which build is installed. So each place in use gets it. */
function inFoldersInUse(file: string, ...folders: [usual: string, ...others: string[]]): string[] {
  const existing = folders.filter((folder) => existsSync(folder));
  return (existing.length > 0 ? existing : [folders[0]]).map((folder) => join(folder, file));
}

export const MCP_HOSTS: readonly McpHost[] = [
  {
    kind: 'mcp',
    id: 'claude-desktop',
    name: 'Claude Desktop',
    provider: 'Anthropic',
    home: claudeDesktopHome,
    mcp: {
      paths: (env) => [join(claudeDesktopHome(env), 'claude_desktop_config.json')],
      key: ['mcpServers'],
    },
  },
  {
    kind: 'mcp',
    id: 'windsurf',
    name: 'Windsurf',
    provider: 'Windsurf, and the model provider that it uses',
    home: windsurfHome,
    mcp: {
      paths: (env) => inFoldersInUse('mcp_config.json', windsurfHome(env), join(configHome(env), 'devin')),
      key: ['mcpServers'],
    },
    instructionsPath: (env) => join(windsurfHome(env), 'memories', 'global_rules.md'),
  },
  {
    kind: 'mcp',
    id: 'vscode',
    name: 'VS Code',
    provider: 'GitHub, or the model provider that VS Code is set to use',
    home: vsCodeHome,
    mcp: {
      paths: (env) => [join(vsCodeHome(env), 'mcp.json')],
      key: ['servers'],
      entry: (server) => ({ type: 'stdio', ...server }),
    },
  },
  {
    kind: 'mcp',
    id: 'continue',
    name: 'Continue',
    provider: 'the model provider that Continue is set to use',
    home: continueHome,
    // It reads every file in that folder, so its own config is not edited.
    mcp: { paths: (env) => [join(continueHome(env), 'mcpServers', 'hive-mind.json')], key: ['mcpServers'] },
  },
  {
    kind: 'mcp',
    id: 'zed',
    name: 'Zed',
    provider: 'the model provider that Zed is set to use',
    home: zedHome,
    mcp: { paths: (env) => [join(zedHome(env), 'settings.json')], key: ['context_servers'] },
  },
  {
    kind: 'mcp',
    id: 'antigravity',
    name: 'Antigravity',
    provider: 'Google',
    home: antigravityHome,
    mcp: {
      paths(env) {
        const usual = inHome(env, '.gemini', 'config', 'mcp_config.json');
        return [preferredPath([usual, join(antigravityHome(env), 'mcp_config.json')], usual)];
      },
      key: ['mcpServers'],
    },
  },
];
