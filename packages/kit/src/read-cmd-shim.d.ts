declare module 'read-cmd-shim' {
  /** `sync` gives what a shim runs, relative to its folder. It throws for a file that is no shim. */
  const readCmdShim: { sync(path: string): string };
  export default readCmdShim;
}
