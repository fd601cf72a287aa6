// The lines of a command's output that identify its error.
import { stripVTControlCharacters } from 'node:util';
import { clip, oneLine, redact } from '@hive-mind/shim-core/internal';

const LINE_CHARS = 200;
const SCANNED_CHARS_PER_END = 4000;
const ERROR_LINES = 4;
const NAMES_AN_ERROR =
  /error|exception|\bfail|fatal|panic|\bERR|denied|refused|not found|no such|no matches found|cannot|can't|could not|unable to|undefined|unknown|invalid|timed out|[✗✖×]|\.\w+:\d+:/i;
const REPORTS_NO_ERROR = /\b(?:0|no) (?:error|fail)|^(?:[✓✔]|\(pass\)|ok\b|(?:--- )?PASS|=== RUN|hint:)/i;

export const namesAnError = (line: string): boolean =>
  NAMES_AN_ERROR.test(line) && !REPORTS_NO_ERROR.test(line);

const TALLY_OF_TESTS = /\b\d+ pass(?:ed|ing)?\b/;
const LOG_ENTRY =
  /^\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d|^std(?:out|err) \| |^console\.(?:log|warn|error)$/;
const OPENS_A_REPORT = /^(?:FAIL\b|--- FAIL|●)/;
const TALLY_OF_FAILURES = /\b[1-9]\d* (?:fail|error)/;

/** The code under test logs errors in a run that passes too. The runner's own report opens with a mark, or comes last. */
function withoutTestLogs(lines: string[]): string[] {
  const isTestRun = lines.some((line) => TALLY_OF_TESTS.test(line));
  const last = isTestRun ? lines.findLastIndex((line) => LOG_ENTRY.test(line)) : -1;
  if (last === -1) return lines;
  const logsEnd = Math.max(lines.indexOf('', last), last);
  let isReport = false;
  const kept = lines.filter((line, at) => {
    isReport = OPENS_A_REPORT.test(line) || (isReport && !LOG_ENTRY.test(line));
    return isReport || at > logsEnd;
  });
  const hasCause = kept.some((line) => namesAnError(line) && !TALLY_OF_FAILURES.test(line));
  const isCauseLost = !hasCause && lines.some((line) => TALLY_OF_FAILURES.test(line));
  return isCauseLost || !kept.some(Boolean) ? lines : kept;
}

export function errorIn(output: string): string {
  const ends = [
    output.slice(0, SCANNED_CHARS_PER_END),
    output.slice(SCANNED_CHARS_PER_END).slice(-SCANNED_CHARS_PER_END),
  ];
  const isCut = output.length > 2 * SCANNED_CHARS_PER_END;
  // A secret is known by what stands around it, so it is sought before lines are picked, and no line is cut in two.
  const scanned = isCut ? `${ends[0]?.replace(/.*$/, '')}${ends[1]?.replace(/^.*/, '')}` : output;
  const lines = [
    ...new Set(withoutTestLogs(redact(stripVTControlCharacters(scanned)).split('\n').map(oneLine))),
  ].filter(Boolean);
  const named = lines.filter(namesAnError);
  const kept =
    named.length > 0
      ? named.slice(0, ERROR_LINES)
      : lines.filter((_, at) => at === 0 || at === lines.length - 1);
  return kept.map((line) => clip(line, LINE_CHARS)).join('\n');
}
