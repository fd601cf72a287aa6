import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPO } from '../../testing/sandbox.js';

/** `s12.3` is the third prompt of the twelfth session, with all that followed it. */
export type TurnKey = string;

export interface Question {
  text: string;
  kind: 'question' | 'paraphrase' | 'task' | 'error' | 'reversed';
  evidence: TurnKey[];
}

/** What a model said of one repository's transcripts. It holds none of their text. */
export interface Labels {
  /** As `owner/name` on GitHub. */
  repository: string;
  commit: string;
  /** The path of each session's transcript at that commit. */
  sessions: Record<string, string>;
  /** Earlier turns are imported. This one and the later ones are replayed and judged. */
  from: TurnKey;
  /** The prompts at which a colleague who remembered the earlier sessions would certainly speak up. */
  needed: Record<TurnKey, { evidence: TurnKey[]; related?: TurnKey[] }>;
  /** The prompts for which some earlier turns are on topic and harmless. Any other should get silence. */
  optional: Record<TurnKey, TurnKey[]>;
  /** Standing preferences in the person's own words, and instructions given in three sessions. */
  rules: { says: string; turns: TurnKey[] }[];
  /** The turns that hold a decision which still matters. */
  lasting: TurnKey[];
  reversals: { earlier: TurnKey[]; later: TurnKey[] }[];
  questions: Question[];
}

export const sessionOf = (key: TurnKey): string => key.slice(0, key.indexOf('.'));

export const nameOf = ({ repository }: Labels): string => repository.slice(repository.indexOf('/') + 1);

export function readLabels(part: 'tuning' | 'held-out'): Labels[] {
  const folder = join(REPO, 'scripts/eval/real/labels', part);
  return readdirSync(folder).map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));
}
