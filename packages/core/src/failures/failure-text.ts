// A failure's frame is its command, the lines of its error and, if the command passed later, the steps between.
const FAILED = 'Failed: ';
const MENDED = 'It passed after:';
const CHANGED = 'A changed command passed:';
const RERUN = 'It passed when it was run again.';

export interface Failure {
  command: string;
  error: string;
  /** Each is "edited" and a file, or "ran" and a command. */
  mend: string[];
  /** Where the text says that it passed, if it did. */
  mendAt?: number;
  /** It was not run again. `mend` is the like command that passed in its place. */
  isChanged?: boolean;
}

/** With no `mend`, it never passed. */
export function failureText(
  command: string,
  error: string,
  mend?: string[],
  { isChanged = false } = {},
): string {
  const outcome = mend ? [isChanged ? CHANGED : mend.length > 0 ? MENDED : RERUN, ...mend] : [];
  return [FAILED + command, error, ...outcome].join('\n');
}

export function readFailure(text: string): Failure {
  const [first = '', ...lines] = text.split('\n');
  const at = lines.findLastIndex((line) => [MENDED, CHANGED, RERUN].includes(line));
  const command = first.slice(FAILED.length);
  if (at === -1) return { command, error: lines.join('\n'), mend: [] };
  const error = lines.slice(0, at).join('\n');
  return {
    command,
    error,
    mend: lines.slice(at + 1),
    isChanged: lines[at] === CHANGED,
    mendAt: text.length - lines.slice(at).join('\n').length,
  };
}
