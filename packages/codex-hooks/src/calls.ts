// New rollouts have an item for what was done. Old ones have only the model's call and its output.

import { resolve } from 'node:path';
import { answerTo, endCommand, patchedFiles, type Step, type TurnDraft } from '@hive-mind/harvest';
import { asArray, asRecord, type JsonObject, parseObject } from '@hive-mind/shim-core/internal';

const SHELL_TOOLS = ['exec_command', 'shell', 'shell_command'];
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/m;
const STILL_RUNNING = /^Process running with session ID (\d+)$/m;
const OUTPUT_HEADING = /^Output:\n/m;

/** `["bash", "-lc", "ls"]` as it was meant. */
function commandLine(command: unknown): string {
  const words = [command].flat().map(String);
  return words.length === 3 && /^-(?:l?c|Command)$/.test(words[1] ?? '') ? (words[2] ?? '') : words.join(' ');
}

/** A call's output is JSON in the oldest rollouts, and later a few lines of heading above the text. */
function resultOf(output: string): { exitCode?: unknown; text: string; process?: string } {
  const wrapped = output.startsWith('{"output"') ? parseObject(output) : undefined;
  if (wrapped) return { exitCode: asRecord(wrapped.metadata).exit_code, text: String(wrapped.output) };
  const end = output.search(OUTPUT_HEADING);
  const heading = end === -1 ? '' : output.slice(0, end);
  const exitCode = EXIT_CODE.exec(heading)?.[1];
  const text = output.slice(heading.length).replace(OUTPUT_HEADING, '');
  return { exitCode: exitCode && Number(exitCode), text, process: STILL_RUNNING.exec(heading)?.[1] };
}

/** Follows the calls of one turn to their ends. */
export class Calls {
  /** By call id. A long command is polled by further calls, which name its process. */
  private readonly steps = new Map<unknown, Step>();
  private readonly questions = new Map<unknown, JsonObject[]>();
  /** The model has set itself a goal. */
  hasSetGoal = false;

  constructor(private readonly turn: TurnDraft) {}

  add(item: JsonObject, cwd: string, timestamp?: string): void {
    const { type, name, status } = item;
    const id = String(item.call_id ?? item.id);
    const edit = (paths: string[]) =>
      this.step(id, { files: paths.map((path) => (cwd ? resolve(cwd, path) : path)) });
    if (type === 'FileChange' || type === 'patch_apply_end') {
      edit(Object.keys(asRecord(item.changes))).didNotHappen =
        item.success === false || status === 'failed' || status === 'declined';
    } else if (type === 'CommandExecution' || type === 'exec_command_end') {
      const step = this.step(id, { command: commandLine(item.command) });
      if (status === 'declined') step.didNotHappen = true;
      else if (item.aggregated_output || item.exit_code === 0)
        this.end(step, item.exit_code, String(item.aggregated_output ?? ''), timestamp);
    } else if (name === 'apply_patch') {
      edit(patchedFiles(String(item.input ?? item.arguments)));
    } else if (type === 'function_call') {
      const { cmd, command = cmd, session_id, questions } = parseObject(String(item.arguments)) ?? {};
      const line = SHELL_TOOLS.includes(String(name)) && command !== undefined ? commandLine(command) : '';
      const polled = name === 'write_stdin' && this.steps.get(String(session_id));
      if (line.startsWith('apply_patch')) edit(patchedFiles(line));
      else if (line) this.step(id, { command: line });
      else if (polled) this.steps.set(id, polled);
      else if (name === 'request_user_input') this.questions.set(id, asArray(questions).map(asRecord));
      this.hasSetGoal ||= name === 'create_goal';
    } else if (typeof item.output === 'string') {
      this.addAnswers(id, item.output, timestamp);
      this.addOutput(id, item.output, timestamp);
    }
  }

  private step(id: string, what: Partial<Step>): Step {
    const known = this.steps.get(id);
    if (known) return known;
    const step = { id, ...what };
    this.steps.set(id, step);
    this.turn.steps.push(step);
    return step;
  }

  private end(step: Step, exitCode: unknown, output: string, timestamp?: string): void {
    if (typeof exitCode === 'number' && !step.error && !step.commits?.length)
      endCommand(step, exitCode === 0, output, timestamp);
  }

  private addOutput(id: string, output: string, timestamp?: string): void {
    const step = this.steps.get(id);
    if (!step) return;
    const { exitCode, text, process } = resultOf(output);
    if (process) this.steps.set(process, step);
    if (step.files)
      step.didNotHappen ??= exitCode === undefined ? !text.startsWith('Success') : exitCode !== 0;
    else if (exitCode === undefined)
      step.didNotHappen ||= !process && /rejected by user/.test(text.slice(0, 1000));
    else this.end(step, exitCode, text, timestamp);
  }

  private addAnswers(id: string, output: string, timestamp?: string): void {
    for (const { id: name, question, isSecret } of this.questions.get(id) ?? []) {
      const { answers } = asRecord(asRecord(parseObject(output)?.answers)[String(name)]);
      const answer = asArray(answers)
        .map((part) => String(part).replace(/^user_note: /, ''))
        .join('\n');
      if (answer && !isSecret) this.turn.asides.push(answerTo(String(question), answer, timestamp));
    }
  }
}
