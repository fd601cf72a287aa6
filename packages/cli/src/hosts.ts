// The one list of hosts. It has two forms, so that a program which installs nothing is built without the installers.
import { host as claudeCode, profile as claudeCodeProfile } from '@hive-mind/claude-code-hooks';
import { host as codex, profile as codexProfile } from '@hive-mind/codex-hooks';
import { host as copilot, profile as copilotProfile } from '@hive-mind/copilot-hooks';
import { host as cursor, profile as cursorProfile } from '@hive-mind/cursor-hooks';
import type { HostProfile } from '@hive-mind/engine';
import { host as gemini, profile as geminiProfile } from '@hive-mind/gemini-hooks';
import type { Histories } from '@hive-mind/harvest';
import { host as hermes, profile as hermesProfile } from '@hive-mind/hermes-hooks';
import type { HookedHost } from '@hive-mind/installer';
import { host as openClaw, profile as openClawProfile } from '@hive-mind/openclaw-hooks';
import { host as opencode, profile as opencodeProfile } from '@hive-mind/opencode-hooks';
import { host as pi, profile as piProfile } from '@hive-mind/pi-hooks';
import { host as qwen, profile as qwenProfile } from '@hive-mind/qwen-hooks';

export const HOST_PROFILES: readonly HostProfile[] = [
  claudeCodeProfile,
  codexProfile,
  cursorProfile,
  geminiProfile,
  hermesProfile,
  openClawProfile,
  opencodeProfile,
  copilotProfile,
  qwenProfile,
  piProfile,
];

/** Cursor comes before Claude Code, whose install warns if Cursor has no hooks of its own. */
export const HOOKED_HOSTS: readonly HookedHost[] = [
  cursor,
  claudeCode,
  codex,
  gemini,
  opencode,
  openClaw,
  hermes,
  copilot,
  qwen,
  pi,
];

export const HISTORIES: Histories = HOST_PROFILES.map(({ history }) => history);
