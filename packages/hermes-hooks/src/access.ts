// Hermes's gateway talks to strangers. These rules say whose turns are the user's own, live and in history alike.
import { listOf, readSettingsFile, resolveSetting } from '@hive-mind/shim-core/internal';

const LOCAL_PLATFORMS = ['cli', 'tui', 'desktop', 'acp'];
const AUTOMATIC_PLATFORMS = ['cron', 'subagent', 'curator'];

/** The senders whose direct chats on the gateway are the user's own. */
export const SENDERS = listOf('platform:sender pairs');

export const ownSenders = (dataDir: string): string[] =>
  resolveSetting(readSettingsFile(dataDir), 'hermes_senders', SENDERS);

export const isLocalPlatform = (platform: string): boolean => LOCAL_PLATFORMS.includes(platform);

/** One that we do not know counts as remote. */
export const isRemotePlatform = (platform: string): boolean =>
  !isLocalPlatform(platform) && !AUTOMATIC_PLATFORMS.includes(platform);

export interface Speaker {
  platform: string;
  sender: string;
  /** Asked only about a listed sender. */
  chatType(): string | undefined;
}

/** In a group, even the user's own turn is answered in front of others. */
export function isOwnersTurn({ platform, sender, chatType }: Speaker, dataDir: string): boolean {
  if (isLocalPlatform(platform)) return true;
  return sender !== '' && ownSenders(dataDir).includes(`${platform}:${sender}`) && chatType() === 'dm';
}
