import { type Finding, problem, valueAt, warning } from '@hive-mind/installer';
import { asArray, type JsonObject } from '@hive-mind/shim-core/internal';
import { OWNER_TOOL } from '../owner-gate.js';
import { PLUGIN_ID } from '../plugin-api.js';
import { sharedSessions } from '../shared-sessions.js';

const NAMES_FOR_OUR_TOOL = [OWNER_TOOL, PLUGIN_ID, 'group:plugins', '*'];

/** The user's own settings that stop the plugin, or keep memory from a session. We change none of them. */
export function objections(path: string, config: JsonObject): Finding[] {
  const at = (setting: string) => valueAt(config, setting.split('.'));
  const namesOurTool = (setting: string) =>
    asArray(at(setting)).some((name) => NAMES_FOR_OUR_TOOL.includes(String(name)));
  const hidesOurTool =
    namesOurTool('tools.deny') || (asArray(at('tools.allow')).length > 0 && !namesOurTool('tools.allow'));

  return [
    at('plugins.enabled') === false && problem(`"plugins.enabled" is false in ${path}, so no plugin runs.`),
    asArray(at('plugins.deny')).includes(PLUGIN_ID) &&
      problem(`"plugins.deny" in ${path} names ${PLUGIN_ID}.`),
    at(`plugins.entries.${PLUGIN_ID}.hooks.allowPromptInjection`) === false &&
      warning(`"allowPromptInjection" is false in ${path}, so OpenClaw gets no memory.`),
    hidesOurTool &&
      warning(`The tool policy in ${path} leaves out ${OWNER_TOOL}, so OpenClaw gets no memory.`),
    ...sharedSessions(config).map((why) =>
      warning(`${why}. The settings are in ${path}; restart the gateway afterwards.`),
    ),
  ].filter((finding) => finding !== false);
}
