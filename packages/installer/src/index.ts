export { armHosts } from './arm-hosts.js';
export { ourHooks } from './config/hook-entries.js';
export { jsonDialect } from './config/json-syntax.js';
export * as jsonText from './config/json-text.js';
export { appendBlock, cutBlock } from './config/lines.js';
export { preferredPath } from './config/preferred-path.js';
export { type Detection, detectHost } from './detect.js';
export { valueAt } from './extras/server-entry.js';
export type { Choices } from './extras/with-extras.js';
export { type Finding, hooksDisabledIn, ok, problem, type Report, warning } from './findings.js';
export type { HookedHost, Host } from './host.js';
export { hostApi } from './host-api.js';
export {
  confirmPurge,
  type InstallFlags,
  installedLine,
  onStep,
  runHostCommand,
  type ScopeFlags,
  type UninstallFlags,
  uninstalledLine,
  verifyLines,
  withChoiceFlags,
  withInstallFlags,
  withUninstallFlags,
} from './host-commands.js';
export type { HostDescription, Inspection, InstalledHook, RehearsedTurn } from './host-description.js';
export { installHost } from './install.js';
export {
  assertOursToFill,
  PLUGIN_ICON,
  PLUGIN_ICON_PIXELS,
  PLUGIN_MANIFEST,
  pluginHookPath,
  pluginServers,
  writeFiles,
  writePlugin,
} from './marketplace/plugin-folder.js';
export { runPluginHook } from './marketplace/plugin-hook.js';
export type { ConfigSyntax, McpHost } from './mcp-description.js';
export type { PluginConfig, PluginHost, PluginRehearsal } from './plugin-description.js';
export { proveServer } from './prove-server.js';
export { purge, requirePurgeIsSafe } from './purge.js';
export { firstTurn, inScratchFolder, prove, REHEARSED_COMMANDS, SCENE } from './rehearsal.js';
export { type BlockFlags, linesInBlock, ruleLine, writeRulesBlock } from './rules-block.js';
export { built, ensureCommands, isNewer, refreshCommands } from './runtime/deploy.js';
export { removeShims } from './shims/shims.js';
export { findInstalls, type Install } from './sites/installs.js';
export { readSite } from './sites/read-site.js';
export { serverSnippet } from './snippet.js';
export { checkHosts, dataDirFor, hostsInUse } from './status.js';
export { uninstallHost, withdrawRefusedServer } from './uninstall.js';
export { verifyHost } from './verify.js';
