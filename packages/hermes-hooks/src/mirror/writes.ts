import {
  asArray,
  asRecord,
  asString,
  type JsonObject,
  loadPolicy,
  resolveProject,
} from '@hive-mind/shim-core/internal';
import type { Request } from '../child/request.js';
import type { Verdict } from '../ledger.js';
import { digestOf } from './item.js';
import { Mirror } from './mirror.js';
import { skillItems, skillKey } from './skills.js';

/** The texts that a call gave in full: memory entries, or a skill that it created or rewrote. */
function wholeTexts(args: JsonObject): string[] {
  return [args, ...asArray(args.operations).map(asRecord)].flatMap(({ content }) => asString(content) ?? []);
}

/** A patch vouches only for its own part, so the skill keeps the standing of the version that undoing it gives. */
function verdictBeforePatch(mirror: Mirror, patched: string, args: JsonObject): Verdict | undefined {
  const [before, after] = [String(args.old_string), asString(args.new_string)];
  if (!after) return undefined;
  const undone = args.replace_all ? patched.split(after).join(before) : patched.replace(after, () => before);
  const { current, verdicts } = mirror.ledger.read();
  const digest = digestOf(undone);
  return current.get(skillKey(String(args.name)))?.digest === digest ? 'trusted' : verdicts.get(digest);
}

/** Takes note of what Hermes wrote, with its memory or its skill tool, in a turn of the user's own. */
export function noteWrite(dataDir: string, { home, cwd, write: { name, args, result } }: Request): void {
  if (result.success !== true) return;
  const mirror = new Mirror(dataDir, home);
  const isShared = !loadPolicy(dataDir).whyNotShare({ project: resolveProject(cwd, 'hermes'), folder: cwd });
  const judge = (text: string, verdict: Verdict | undefined) =>
    verdict && mirror.ledger.record({ judged: { digest: digestOf(text), verdict } });

  // A staged text is judged now, and mirrored only once the user's approval has put it on disk.
  for (const text of wholeTexts(args)) judge(text, isShared ? 'trusted' : 'held');
  if (name === 'skill_manage' && args.action === 'patch' && !result.staged) {
    const patched = skillItems(home).find(({ key }) => key === skillKey(String(args.name)))?.text;
    if (patched) judge(patched, isShared ? verdictBeforePatch(mirror, patched, args) : 'held');
  }
  mirror.sync();
}
