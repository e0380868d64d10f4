import type { Command } from '../../client/commands/command.ts';
import { COMMANDS } from '../../client/commands/table.ts';
import type { Completion } from './api.ts';

const OFFERED = COMMANDS.filter(({ name, terminalOnly }) => !terminalOnly || name === 'edit');
const SESSION = { session: { help: "mean this session's own goal" } };

function flagsAfter(command: Command, typed: string): Completion[] {
  const [, before = '', start] = /^(.*\s)(--[\w-]*)$/s.exec(typed) ?? [];
  return Object.entries({ ...command.flags, ...SESSION }).flatMap(([name, { help }]) =>
    start && `--${name}`.startsWith(start)
      ? { value: `${before}--${name}`, label: `--${name}`, description: help }
      : [],
  );
}

/** Pi puts a completion in place of all that was typed after `/goal`. */
export function completionsFor(typed: string): Completion[] {
  const command = OFFERED.find(({ name }) => typed.startsWith(`${name} `));
  const completions = command
    ? flagsAfter(command, typed)
    : OFFERED.flatMap(({ name, summary }) =>
        name.startsWith(typed.toLowerCase())
          ? { value: name, label: name, description: summary.replace(' in $EDITOR', '') }
          : [],
      );
  // An open list takes the first Enter, so it closes once a word is whole.
  return completions.some(({ value }) => value === typed) ? [] : completions;
}
