import { badInput } from '../../shared/errors.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { COMMON_FLAGS, type Command, type Flag, type Run, textFlag } from '../commands/command.ts';

// Each script asks goalctl, so that a saved one never goes out of date. With no answer, the shell offers files.

const SCRIPTS = new Map(
  Object.entries({
    bash: `_goalctl() {
  local IFS=$'\\n'
  COMPREPLY=($(goalctl completion bash --words="\${COMP_WORDS[*]:0:COMP_CWORD+1}" 2>/dev/null))
  COMPREPLY=("\${COMPREPLY[@]%%$'\\t'*}")
}
complete -o default -F _goalctl goalctl`,
    zsh: `#compdef goalctl
_goalctl() {
  local -a found
  found=(\${(f)"$(goalctl completion zsh --words="\${(pj:\\n:)words[1,CURRENT]}" 2>/dev/null)"})
  found=("\${(@)found/$'\\t'/:}")
  if [[ -n $found ]]; then _describe goalctl found; else _files; fi
}
if [[ $funcstack[1] == _goalctl ]]; then _goalctl "$@"; else compdef _goalctl goalctl; fi`,
    fish: `function __goalctl_complete
    set -l current (commandline -ct)
    set -l words (string join \\n -- (commandline -opc) | string collect)
    goalctl completion fish --words="$words"\\n"$current" 2>/dev/null | string match -e \\t
    or __fish_complete_path "$current"
end
complete -c goalctl -f -a '(__goalctl_complete)'`,
  }),
);

type Candidate = [word: string, help: string];
type Flags = Record<string, Flag & { short?: string }>;

const flagNamed = (flags: Flags, word = '') =>
  Object.entries(flags).find(([name, { short }]) => word === `--${name}` || (short && word === `-${short}`))?.[1];

/** The usage writes a fixed set of words as `a|b|c`. */
const choicesIn = (slot = ''): Candidate[] =>
  /^\[?[a-z]+(\|[a-z]+)+\]?$/.test(slot) ? (slot.match(/[a-z]+/g) ?? []).map((word) => [word, '']) : [];

function candidates(commands: Command[], before: string[], current: string): Candidate[] {
  const words = before.filter(
    (word, index) => !word.startsWith('-') && !flagNamed(COMMON_FLAGS, before[index - 1])?.value,
  );
  const command = commands.find(({ name, aliases = [] }) =>
    [name, ...aliases].some((each) => `${words.join(' ')} `.startsWith(`${each} `)),
  );
  const flags: Flags = { ...command?.flags, ...COMMON_FLAGS };
  const awaited = flagNamed(flags, before.at(-1))?.value;
  if (awaited) return choicesIn(awaited);
  if (current.startsWith('-')) return Object.entries(flags).map(([name, { help }]) => [`--${name}`, help]);
  if (command) return choicesIn(command.args?.split(' ')[words.length - command.name.split(' ').length]);
  const next = commands.flatMap(({ name, summary }): Candidate[] => {
    const parts = name.split(' ');
    const word = words.every((each, index) => each === parts[index]) && parts[words.length];
    return word ? [[word, parts.length > words.length + 1 ? `The ${word} commands` : summary]] : [];
  });
  return [...new Map(next)];
}

export const completion: Run = async ({ args: [shell = ''], flags, commands }) => {
  const script = SCRIPTS.get(shell.toLowerCase());
  if (!script) {
    throw badInput(
      `There is no completion for "${clip(oneLine(shell), 60)}". Choose ${[...SCRIPTS.keys()].join(', ')}.`,
    );
  }
  const typed = textFlag(flags, 'words')?.split('\n').slice(1);
  if (!typed) return { text: script, json: { script } };
  const current = typed.pop() ?? '';
  const found = candidates(commands, typed, current).filter(([word]) => word.startsWith(current));
  return { text: found.map((candidate) => candidate.join('\t')).join('\n'), json: Object.fromEntries(found) };
};
