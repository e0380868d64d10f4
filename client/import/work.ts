import type { Suggestion } from '../discover/discover.ts';
import { commandsMeantBy, onlyChecks } from './checks.ts';
import type { Entry } from './document.ts';

export interface ImportedCriterion {
  description: string;
  verify_command?: string;
}

/** An entry in the role that it has in the goal. A `check` has a command, and a `criterion` has none. */
export type Term = Entry & { command?: string };

const isStated = ({ role }: Entry) => role === 'criterion' || role === 'manual';

/** Gives criteria their commands, and makes checks of the lines of a plan that ask for one. */
export function withCommands(entries: Entry[], suggestions: () => Suggestion[]): Term[] {
  const terms: Term[] = [];
  for (const entry of [...entries.filter(isStated), ...entries.filter((each) => !isStated(each))]) {
    const { role, text } = entry;
    const mayCheck = isStated(entry) || role === 'check' || role === 'task';
    const commands = mayCheck ? commandsMeantBy(text, suggestions, role !== 'criterion') : [];
    // A line that asks for more than its command shows stays as it is, beside the check.
    const isReplaced = commands.length > 0 && (role === 'criterion' || onlyChecks(text));
    if (!isReplaced && role !== 'check') terms.push(role === 'manual' ? { ...entry, role: 'criterion' } : entry);
    for (const command of commands) {
      if (role !== 'criterion' && terms.some((term) => term.command === command)) continue;
      const said = commands.length > 1 ? `${text} (${command})` : text;
      terms.push({ ...entry, role: 'check', text: role === 'criterion' ? said : `\`${command}\` passes`, command });
    }
  }
  return terms;
}
