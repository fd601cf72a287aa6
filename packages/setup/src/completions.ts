// Tab completion. A shell's script calls `hive-mind complete -- <words>`, and is answered in Cobra's protocol.
import { ShellCompDirective, script } from '@bomb.sh/tab';
import { FEATURES } from '@hive-mind/cli';
import { settingsOf } from '@hive-mind/core';
import { Argument, type Command, type Option } from 'commander';
import { HOSTS } from './hosts.js';

const {
  ShellCompDirectiveDefault: FILES,
  ShellCompDirectiveFilterDirs: FOLDERS,
  ShellCompDirectiveNoFileComp: NO_FILES,
} = ShellCompDirective;

/** The library's own needs bash-completion, and its `eval` would run a `$(…)` that is on the line. */
const BASH = `_hive_mind() {
  local word words=()
  # Bash makes three words of --in=codex.
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do [[ $word == = ]] || words+=("$word"); done
  COMPREPLY=()
  while IFS=$'\\t' read -r word _; do
    case $word in
      :${FILES}) compopt -o default 2>/dev/null ;;
      :${FOLDERS}) compopt -o dirnames 2>/dev/null ;;
      :*) ;;
      *) COMPREPLY+=("$word") ;;
    esac
  done < <(hive-mind complete -- "\${words[@]}" "$2" 2>/dev/null)
}
complete -F _hive_mind hive-mind`;

/** Zsh has no `compdef` until its completion system is started. A file in `fpath` must begin with `#compdef`. */
const ZSH_START =
  '#compdef hive-mind\n(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i; }';

/** Words with their descriptions, or the kind of path that the shell should offer itself. */
type Offer = (readonly [word: string, description?: string])[] | typeof FILES | typeof FOLDERS;

/** Where a value has no fixed choices, its name in the usage says what it is. */
function valuesOf(command: Command, taker: Argument | Option): Offer {
  if (taker.argChoices) return taker.argChoices.map((choice) => [choice]);
  const name = 'flags' in taker ? (/[<[]([^.>\]]+)/.exec(taker.flags)?.[1] ?? '') : taker.name();
  if (name === 'host') return HOSTS.map(({ id, name }) => [id, name]);
  if (name === 'name' && command.parent?.name() === 'config')
    return Object.keys(settingsOf(FEATURES)).map((setting) => [setting]);
  if (/^(?:file|path|glob|resource)$/.test(name)) return FILES;
  return /^(?:project|from|into|other)$|folder$/.test(name) ? FOLDERS : [];
}

const namesOf = (command: Command) => [command.name(), ...command.aliases()];

/** Each command once, by a name that fits: `harvest` rather than `harvest-local`. */
function subcommandsOf(command: Command, typed: string): Offer {
  return command
    .createHelp()
    .visibleCommands(command)
    .flatMap((each) => {
      const names = namesOf(each).filter((name) => name.startsWith(typed));
      const name = names.find((name) => !names.some((other) => other !== name && name.startsWith(other)));
      return name ? [[name, each.description()] as const] : [];
    });
}

/** The command whose options apply: `learn --with` is `learn run --with`. */
function orItsDefault(command: Command): Command {
  const { _defaultCommandName } = command as { _defaultCommandName?: string };
  return command.commands.find((each) => each.name() === _defaultCommandName) ?? command;
}

const optionNamed = (command: Command, flag: string) =>
  orItsDefault(command).options.find(({ long, short }) => flag === long || flag === short);

/** Follows the finished words to a command, and to the option or the argument that is due. */
function follow(program: Command, words: string[]) {
  let [command, position, areOptionsOver] = [program, 0, false];
  let option: Option | undefined;
  for (const word of words) {
    if (word.startsWith('-') && word !== '-' && !areOptionsOver) {
      areOptionsOver = word === '--';
      const named = optionNamed(command, word);
      option = named?.required || named?.optional ? named : undefined;
    } else if (option) {
      if (!option.variadic) option = undefined;
    } else if (word !== 'help' || command.commands.length === 0) {
      const subcommand = position === 0 && command.commands.find((each) => namesOf(each).includes(word));
      if (subcommand) command = subcommand;
      else position++;
    }
  }
  return { command, position, option, areOptionsOver };
}

function offer(program: Command, words: string[], typed: string): Offer {
  const { command, position, option, areOptionsOver } = follow(program, words);
  if (typed.startsWith('-') && !areOptionsOver)
    return command
      .createHelp()
      .visibleOptions(orItsDefault(command))
      .map(({ long, short, description }) => [(typed === short ? short : long) ?? '', description]);
  if (option) return valuesOf(command, option);
  if (command.commands.length > 0 && position === 0) return subcommandsOf(command, typed);
  const all = command.registeredArguments;
  const argument = all[position] ?? all.find(({ variadic }) => variadic);
  return argument ? valuesOf(command, argument) : [];
}

function answer(program: Command, words: string[]): string[] {
  const last = words.at(-1) ?? '';
  const [, flag, typed = last] = /^(--[^=]+)=(.*)$/s.exec(last) ?? [];
  const offered = offer(program, [...words.slice(0, -1), ...(flag ? [flag] : [])], typed);
  if (typeof offered === 'number') return [`:${offered}`];
  const fitting = offered.filter(([word]) => word.startsWith(typed));
  return [...fitting.map(([word, description = '']) => `${word}\t${description}`), `:${NO_FILES}`];
}

export function addCompletionCommands(program: Command): void {
  program
    .command('completions')
    .description("print a shell's script for completing commands with Tab")
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish', 'powershell']))
    .action((shell: string) => {
      if (shell === 'bash') return console.log(BASH);
      if (shell === 'zsh') console.log(ZSH_START);
      script(shell, program.name(), program.name());
    });
  program
    .command('complete [word...]', { hidden: true })
    .action((words: string[]) => console.log(answer(program, words).join('\n')));
}
