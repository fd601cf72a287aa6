// LoCoMo (Maharana et al., ACL 2024), asked through the `recall_memory` tool.
import { readFileSync } from 'node:fs';
import { table } from '@hive-mind/kit';
import type { Sandbox } from '../testing/sandbox.js';
import { type Conversation, plant } from './conversations.js';
import { mean, percent } from './share.js';

interface Utterance {
  speaker: string;
  dia_id: string;
  text: string;
  blip_caption?: string;
}

interface Sample {
  sample_id: string;
  conversation: Record<string, string | Utterance[]>;
  qa: { question: string; evidence: string[]; category: number }[];
}

const ADVERSARIAL = 5;
/** Enough hits to hold five sessions. */
const LIMIT = 50;

/** From "1:56 pm on 8 May, 2023". */
function startOf(written: string): number {
  const [time, day] = written.split(' on ');
  return Date.parse(`${day} ${time} UTC`);
}

/** Whoever opens a session plays the user. */
function conversationsOf({ conversation }: Sample): Conversation[] {
  return Object.entries(conversation).flatMap(([name, utterances]) => {
    if (!Array.isArray(utterances)) return [];
    const messages = utterances.map(({ speaker, dia_id, text, blip_caption }, index) => ({
      label: dia_id,
      role: index % 2 === 0 ? ('user' as const) : ('assistant' as const),
      text: `${speaker}: ${text}${blip_caption ? ` (shares ${blip_caption})` : ''}`,
    }));
    return [{ startedAt: startOf(String(conversation[`${name}_date_time`])), messages }];
  });
}

const sessionOf = (label: string) => label.split(':')[0];

function askAll(box: Sandbox, sample: Sample) {
  const { cwd, labels } = plant(box, sample.sample_id, conversationsOf(sample));
  return sample.qa.flatMap(({ question, evidence: written, category }) => {
    const evidence = written.join(' ').match(/D\d+:\d+/g);
    if (!evidence) return [];
    const args = JSON.stringify({ query: question, limit: LIMIT });
    const envelope = box.cli(['mcp', 'call', 'recall_memory', '--args', args, '--json'], { cwd }).json;
    const found = (JSON.parse(envelope.content[0].text) as { id: string }[]).map(
      ({ id }) => labels.get(id) ?? '',
    );
    const place = [...new Set(found.map(sessionOf))].findIndex((session) =>
      evidence.map(sessionOf).includes(session),
    );
    const recall = mean(evidence.map((label) => Number(found.slice(0, 10).includes(label))));
    return [{ category, recall, isFirst: place === 0, isInFive: place >= 0 && place < 5 }];
  });
}

export function evaluateLocomo(box: Sandbox, path: string): string[] {
  const answers = (JSON.parse(readFileSync(path, 'utf8')) as Sample[]).flatMap((sample) =>
    askAll(box, sample),
  );
  const answerable = answers.filter(({ category }) => category !== ADVERSARIAL);
  return table([
    [
      `Evidence in the top 10, ${answerable.length} questions`,
      percent(mean(answerable.map((a) => a.recall))),
    ],
    [
      `Right session first, ${answers.length} questions`,
      percent(mean(answers.map((a) => Number(a.isFirst)))),
    ],
    ['Right session in the top five', percent(mean(answers.map((a) => Number(a.isInFive))))],
  ]);
}
