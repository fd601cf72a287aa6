/** How a host is started at a terminal. */
export interface Launch {
  program: string;
  /** What goes before a first prompt. */
  withPrompt?: string[];
  /** What goes before a session's id. */
  resume?: string[];
  /** Other spellings of that, and the flags with which it copies the session instead. */
  resumeToo?: string[];
  forking?: string[];
  /** With any of these arguments, it opens no session for a person. Only a host that lists them gets a shim. */
  unattended?: string[];
}

export interface LaunchableHost {
  id: string;
  name: string;
  launch?: Launch;
}
