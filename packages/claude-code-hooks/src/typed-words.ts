// Claude Code, and programs around it, send much under the user's role that the user did not type.

const MACHINE_TEXT =
  /^(?:<local-command-|<bash-(?:input|stdout|stderr)>|\[Request interrupted|Operation stopped by hook|Stop hook feedback:|Unknown (?:skill|slash command): \S+$|Tool loaded\.$|\{"task_id":)/;
const FROM_ANOTHER_AGENT =
  /^(?:Another Claude session sent a message[^\n]*\s*)?<(teammate-message|cross-session-message|agent-message) [^>\n]*>[\s\S]*<\/\1>/;
const ADDED_TAG = 'system-reminder|system[_-]instruction|ide_\\w+';
const ADDED_BEFORE = new RegExp(`^<(${ADDED_TAG})>[\\s\\S]*?</\\1>\\s*`);
const ADDED_AFTER = new RegExp(`</(${ADDED_TAG})>$`);
const TASK_REPORT =
  /^<task-notification>[\s\S]*<\/task-notification>\s*(?:(?:Read the output file|Full transcript available).*)?/;

const PLAN_OPENING = 'Implement the following plan:';
const PLAN_CLOSING = '\n\nIf you need specific details from before exiting plan mode';
const PLAN_FEEDBACK = '\nUser feedback on this plan: ';

export const isFromAnotherAgent = (text: string): boolean => FROM_ANOTHER_AGENT.test(text.trim());

/** A block counts as the host's only at an end of the text. Anywhere else, the user is speaking of it. */
export function withoutAdditions(said: string): string {
  let text = said.trim();
  while (ADDED_BEFORE.test(text)) text = text.replace(ADDED_BEFORE, '');
  for (;;) {
    const tag = ADDED_AFTER.exec(text.slice(-40))?.[1];
    const start = tag ? text.lastIndexOf(`\n<${tag}>`) : -1;
    if (start === -1) return text;
    text = text.slice(0, start).trimEnd();
  }
}

/** What the user typed, or nothing. */
export function typedWords(said: string): string {
  const text = withoutAdditions(said.trim().replace(TASK_REPORT, ''));
  return MACHINE_TEXT.test(text) || isFromAnotherAgent(text) ? '' : text;
}

/** Approving a plan can clear the context, and the plan then opens a new session as if it were a prompt. */
export function planIn(text: string, isKnownPlan = false): { plan: string; feedback?: string } | undefined {
  const end = text.startsWith(PLAN_OPENING) ? text.indexOf(PLAN_CLOSING) : -1;
  if (end === -1 && !isKnownPlan) return undefined;
  const [body = '', feedback] = text.split(PLAN_FEEDBACK);
  return { plan: (end === -1 ? body : text.slice(0, end)).replace(PLAN_OPENING, '').trim(), feedback };
}

/** The host puts this in the model's mouth when there was nothing to answer. */
export const realReply = (text: string): string => (text.trim() === 'No response requested.' ? '' : text);
