import type { LaunchableHost } from '@hive-mind/kit';

/** How to read a host's terminal. Each pattern meets the whole screen, in which `‸` opens the cursor's line. */
export interface HostScreen {
  /** A dialog waits for the user's answer. */
  asking: RegExp;
  working: RegExp;
  /** The cursor is in a prompt that holds nothing. Only then may we type. */
  ready: RegExp;
}

export interface TerminalHost extends LaunchableHost {
  screen?: HostScreen;
  /** Has an idle session take a line as its prompt, by the host's own means. Gives whether the host took it. */
  wake?(session: { id: string; address?: string }, line: string): Promise<boolean>;
}
