import { COMMANDS } from '../../client/commands/table.ts';

/** The commands that are not timed, each with the reason. */
const NOT_TIMED: Record<string, string> = {};

/** The longest name that fits, since `runs` is also the start of `runs log`. */
const commandTimedAs = (row: string) =>
  COMMANDS.map(({ name }) => name)
    .filter((name) => new RegExp(`^goalctl ${name}(?![\\w-])`).test(row))
    .toSorted((a, b) => b.length - a.length)[0];

/** Throws if goalctl has a command that no row times and no reason excuses. */
export function requireEveryCommand(rows: string[]): void {
  const timed = new Set(rows.map(commandTimedAs));
  const missing = COMMANDS.map(({ name }) => name).filter((name) => !timed.has(name) && !NOT_TIMED[name]);
  if (missing.length === 0) return;
  throw new Error(`Not timed: ${missing.join(', ')}. Time each in bench/interfaces, or give a reason in coverage.ts.`);
}
