// The plugin's commands. They work through MCP tools, so what the user types never reaches a shell.
import { PLUGIN_MANIFEST } from '@hive-mind/installer';
import { LEARN_COMMAND } from '@hive-mind/learn';
import { MCP_SERVER_NAME } from '@hive-mind/shim-core/internal';

interface SlashCommand {
  description: string;
  hint: string;
  tools: string[];
  prompt: string;
}

const COMMANDS: Record<string, SlashCommand> = {
  remember: {
    description: 'Save a fact, decision or rule to memory',
    hint: '<what to remember>',
    tools: ['save_memory'],
    prompt: `Save the note below with hive-mind's save_memory tool, in the user's own words. If it only points at something in
this conversation, write that out, so that it can be understood alone. If it is empty, ask what to remember.
Then say in one line what was saved, or why it was not.`,
  },
  save: {
    description: "Save this session's decisions and open work to memory",
    hint: '[what to focus on]',
    tools: ['save_memory'],
    prompt: `Save what a later session would need from this one, with hive-mind's save_memory tool: a note for each decision and
its reason, each correction from the user, and one for the work that is still open. Each must be understood alone. Leave
out whatever was only recalled from memory. Then list what was saved. If there is text below, save only what concerns it.`,
  },
  'hive-mind': {
    description: 'Search memory, or show what is known about this project',
    hint: '[question]',
    tools: ['recall_memory'],
    prompt: `Call hive-mind's recall_memory tool with the question below. If there is none, use an empty query, which gives what is
known about this project. Answer from the results alone, with the date, host and id of each memory that you use. If
nothing is found, say so.`,
  },
  learn: { ...LEARN_COMMAND, hint: '[how many sessions]', tools: ['learn_next', 'learn_submit'] },
};

const namesOf = (tool: string) => [
  `mcp__plugin_${PLUGIN_MANIFEST.name}_${MCP_SERVER_NAME}__${tool}`,
  `mcp__${MCP_SERVER_NAME}__${tool}`,
];

/** Only a skill that states its name can be typed without the plugin's prefix. */
const render = (name: string, { description, hint, tools, prompt }: SlashCommand) => `---
name: ${name}
description: ${JSON.stringify(description)}
argument-hint: ${JSON.stringify(hint)}
allowed-tools: ${tools.flatMap(namesOf).join(', ')}
disable-model-invocation: true
---

${prompt}

$ARGUMENTS
`;

export const slashCommandFiles = (): Record<string, string> =>
  Object.fromEntries(
    Object.entries(COMMANDS).map(([name, command]) => [`skills/${name}/SKILL.md`, render(name, command)]),
  );
