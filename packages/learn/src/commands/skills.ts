import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { announceWrite, type Memory, type Upkeep, UserError } from '@hive-mind/core';
import {
  type CommonOptions,
  command,
  count,
  nonEmpty,
  printable,
  report,
  table,
  UsageError,
  withMemory,
} from '@hive-mind/kit';
import {
  expandHome,
  localDay,
  type Project,
  placeOfProject,
  REASONS,
  readIfExists,
} from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { readerFor } from '../jobs/sessions.js';
import type { LearningHost } from '../run/learner.js';
import { skillName } from '../skills/skill-file.js';
import {
  acceptSkill,
  dismissSkill,
  findSkill,
  isAccepted,
  type Skill,
  skillsOf,
  UNUSED_DAYS,
} from '../skills/skills.js';

const ADVICE: Record<Skill['status'], string> = {
  active: '',
  proposed:
    '`skills show <name>` prints a proposed skill, and `skills accept <name>` gives it to your agents.',
  unused: `Not used for ${UNUSED_DAYS} days: \`skills retire <name>\` retires one, and \`skills accept <name>\` keeps it.`,
  dismissed: '',
};

const shown = ({ key, record, procedure, ...skill }: Skill) => skill;

function skillLines(skills: ReturnType<typeof shown>[]): string[] {
  const rows = skills.map(({ name, status, sessions, last_used }) => [
    name,
    status,
    last_used ? `last used ${localDay(last_used)}` : `carried out in ${count(sessions, 'session')}`,
  ]);
  return [...table(rows), ...new Set(skills.flatMap(({ status }) => ADVICE[status] || []))];
}

/** A host's folder is the one in the project, since a skill of one project is no business of the others. */
function folderFor(memory: Memory, here: Project, hosts: readonly LearningHost[], to: string): string {
  if (/^[.~]|[\\/]/.test(to)) return resolve(expandHome(to));
  const folder = hosts.find(({ id }) => id === to)?.skillsFolder;
  const known = hosts.filter(({ skillsFolder }) => skillsFolder).map(({ id }) => id);
  if (!folder) throw new UsageError(`--to takes ${known.join(', ')}, or the path of a folder.`);
  const reason = memory.as(readerFor(to), () => memory.whyClosed(here));
  if (reason) throw new UserError(REASONS[reason]);
  return join(placeOfProject(here).folder, folder);
}

export function addSkillCommands(
  program: Command,
  features: readonly Upkeep[],
  hosts: readonly LearningHost[],
): void {
  const skills = program
    .command('skills')
    .description('accept, copy and retire the skills that repeated procedures suggest');

  command(skills, 'list', "list this project's skills, and those that are proposed", { isDefault: true })
    .option('--all', 'with those that were dismissed or retired')
    .allowExcessArguments(false)
    .action((flags: CommonOptions & { all?: boolean }) =>
      withMemory(features, (memory, here) => {
        const listed = skillsOf(memory, here)
          .filter(({ status }) => flags.all || status !== 'dismissed')
          .map(shown);
        report(flags, { skills: listed }, () =>
          listed.length > 0
            ? skillLines(listed)
            : `There are no skills for ${here.key}. \`learn\` proposes one for a procedure that three sessions have carried out.`,
        );
      }),
    );

  command(skills, 'show <name>', "print a skill's SKILL.md").action((name: string, flags: CommonOptions) =>
    withMemory(features, (memory, here) =>
      report(flags, shown(findSkill(memory, here, name)), ({ content }) => printable(content)),
    ),
  );

  for (const [verb, judge, done, description] of [
    [
      'accept',
      acceptSkill,
      'Every agent here can recall',
      'give a proposed skill to your agents, or keep an unused one',
    ],
    ['dismiss', dismissSkill, 'No agent is given', 'turn down a proposed skill, or retire an accepted one'],
  ] as const) {
    command(skills, `${verb} <name>`, description)
      .aliases(verb === 'dismiss' ? ['retire'] : [])
      .action((name: string, flags: CommonOptions) =>
        withMemory(features, (memory, here) => {
          const skill = findSkill(memory, here, name);
          judge(memory, skill);
          announceWrite(memory);
          report(
            flags,
            { name: skill.name, status: verb === 'accept' ? 'active' : 'dismissed' },
            () => `${done} the skill ${skill.name} from now on.`,
          );
        }),
      );
  }

  command(skills, 'copy <name>', "copy an accepted skill to a host's own skills folder in this project")
    .requiredOption('--to <host or folder>', 'a host, or any folder of skills', nonEmpty)
    .option('--force', 'replace a different skill of that name')
    .action((name: string, flags: CommonOptions & { to: string; force?: boolean }) =>
      withMemory(features, (memory, here) => {
        const skill = findSkill(memory, here, name);
        if (!isAccepted(skill)) throw new UserError(`Accept it first: skills accept ${skill.name}`);
        const path = join(folderFor(memory, here, hosts, flags.to), skillName(skill.name), 'SKILL.md');
        const text = `${skill.content}\n`;
        if ((readIfExists(path) ?? text) !== text && !flags.force)
          throw new UserError(`${path} says something else, so it was left untouched. --force replaces it.`);
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, text);
        report(
          flags,
          { name: skill.name, path },
          () => `Wrote ${path}. It is your file now, and forget does not reach it.`,
        );
      }),
    );
}
