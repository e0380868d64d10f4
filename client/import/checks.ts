import { wordSet } from '../../shared/text.ts';
import type { Suggestion } from '../discover/discover.ts';
import { commandOf } from './command.ts';

/** The words for each of a project's own checks, and how `discoverChecks` describes it. */
const PURPOSES: [words: RegExp, description: string][] = [
  [/^(?:tests?|specs)$/, 'Tests pass'],
  [/^(?:typechecks?|typechecking|typechecker)$/, 'Types check'],
  [/^(?:lint|linters?|linting)$/, 'Lint passes'],
  [/^builds?$/, 'The build succeeds'],
];
const SUCCESS = /^(?:pass(?:es|ed|ing)?|green|clean|succeeds?|run)$/;
/** Any other word narrows what is asked for, as in "the new tests pass", and the whole suite would not show that. */
const FILLERS = wordSet(`
  all the existing current full entire whole unit project s suite suites check checks still must should continue continues to
  and ensure verify make sure confirm that is are remain remains stay stays with without no zero errors warnings failures issues
  modification modifications changes unchanged unmodified regressions successfully cleanly
`);
const NUMBERING = /^(?:T\d+|\d+(?:\.\d+)*\.?|[A-Z]{1,4}-?\d+:?)\s+(?:\[\w+\]\s*)*/;

const wordsOf = (line: string) =>
  line
    .replace(NUMBERING, '')
    .toLowerCase()
    .replace(/\bbefore (?:\w+ ){0,2}task(?: \d+)?|\bnew and (?=existing)/g, '')
    .replace(/\btype[ -]check/g, 'typecheck')
    .split(/[^\p{L}\p{N}]+/u)
    .filter((word) => word && !FILLERS.has(word));

const purposeOf = (word: string) => PURPOSES.find(([names]) => names.test(word))?.[1];

function purposesOf(line: string): string[] {
  const words = wordsOf(line);
  const named = words.filter((word) => !SUCCESS.test(word)).map(purposeOf);
  const saysSuccess = named.length < words.length;
  return saysSuccess && named.every((purpose) => purpose !== undefined) ? [...new Set(named)] : [];
}

function commandsFor(purpose: string, suggestions: Suggestion[]): string[] {
  const found =
    purpose === 'Tests pass'
      ? suggestions.filter(({ recommended }) => recommended)
      : suggestions
          .filter(({ description }) => description === purpose || description.startsWith(`${purpose} in `))
          .slice(0, 1);
  return found.map(({ command }) => command);
}

/** Whether a line asks for the project's own checks by their purpose, as "All existing tests pass" does. */
export const namesOwnChecks = (line: string): boolean => purposesOf(line).length > 0;

/**
 * The command that a line names, or the project's own that it means. There are several only if they run in several folders.
 * `isStep`: the line tells the agent what to do, so "Run …" is enough.
 */
export function commandsMeantBy(line: string, suggestions: () => Suggestion[], isStep: boolean): string[] {
  const named = commandOf(line.replace(NUMBERING, ''), isStep);
  if (named) return [named];
  const meant = purposesOf(line).map((purpose) => commandsFor(purpose, suggestions()));
  if (meant.length === 0 || meant.some((commands) => commands.length === 0)) return [];
  const commands = meant.flat();
  return commands.slice(0, -1).some((command) => command.startsWith('cd ')) ? commands : [commands.join(' && ')];
}

/** Whether a line says no more than that its commands must pass. */
export const onlyChecks = (line: string): boolean =>
  wordsOf(line.replace(/(`+).+?\1/g, '')).every((word) => SUCCESS.test(word) || purposeOf(word));
