export interface Finding {
  level: 'ok' | 'warning' | 'problem';
  message: string;
}

export const ok = (message: string): Finding => ({ level: 'ok', message });
export const warning = (message: string): Finding => ({ level: 'warning', message });
export const problem = (message: string): Finding => ({ level: 'problem', message });

export const isProblem = ({ level }: Finding): boolean => level === 'problem';
export const asWarning = (finding: Finding): Finding =>
  isProblem(finding) ? warning(finding.message) : finding;

export const labelled = (label: string, finding: Finding): Finding => ({
  ...finding,
  message: label + finding.message,
});

const MARKS = { ok: '✓', warning: '!', problem: '✗' };
export const findingLine = ({ level, message }: Finding): string => `${MARKS[level]} ${message}`;

export interface Report {
  host: string;
  ok: boolean;
  steps: Finding[];
  /** After an install: what the user must still do before the host runs our code. */
  todo?: string[];
}

/** Collects a command's steps, and passes each on as it happens. */
export class Steps {
  private readonly steps: Finding[] = [];

  constructor(
    private readonly host: string,
    private readonly onStep?: (step: Finding) => void,
  ) {}

  add(...steps: Finding[]): void {
    for (const step of steps) {
      this.steps.push(step);
      this.onStep?.(step);
    }
  }

  report(): Report {
    return { host: this.host, ok: !this.steps.some(isProblem), steps: this.steps };
  }
}

/** Several hosts have this one switch. */
export const hooksDisabledIn = (
  config: { disableAllHooks?: unknown } | undefined,
  path: string,
): Finding[] =>
  config?.disableAllHooks === true
    ? [problem(`"disableAllHooks" in ${path} keeps every hook from running.`)]
    : [];
