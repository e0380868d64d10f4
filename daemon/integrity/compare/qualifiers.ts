import type { Unit } from '../syntax/outline.ts';
import { isToken, type Part, tokensOf, withNested } from '../syntax/statement.ts';
import type { TestFile } from './types.ts';

const ACCESS = /^(\.|::)$/;

/**
 * Makes `path.join` and `join` read the same in a file that has begun, or ceased, to import `join` from `path`.
 * The same goes for a Go test that has moved into or out of its package.
 */
export function dropQualifiers({ before = [], after = [] }: TestFile): void {
  const [old, now] = [importsOf(before), importsOf(after)];
  const changed = [...onlyIn(old, now), ...onlyIn(now, old)];
  if (changed.length === 0) return;
  const isImported = (qualifier: string, name: string) =>
    changed.some((words) => brings(words, qualifier, name)) &&
    [old, now].some((imports) => !imports.some((words) => brings(words, qualifier, name)));
  for (const { statement, kind } of [...before, ...after]) {
    if (kind !== 'import') for (const each of withNested(statement)) strip(each.parts, isImported);
  }
}

const importsOf = (units: Unit[]): string[][] =>
  units
    .filter(({ kind }) => kind === 'import')
    .map(({ statement }) => tokensOf(statement.parts).map(({ text }) => text));

/** A path can lead to a stand-in with the real module's name, so it counts only if both versions import from it. */
function onlyIn(imports: string[][], others: string[][]): string[][] {
  const isKnown = (word: string) => !word.includes('/') || others.some((words) => words.includes(word));
  return imports.filter((words) => words.every(isKnown) && !others.some((other) => other.join() === words.join()));
}

function brings(words: string[], qualifier: string, name: string): boolean {
  if (words[0] === 'package') return words.length === 2 && words[1] === qualifier;
  const at = words.lastIndexOf(name);
  if (at < 0 || /^(as|:)$/.test(words[at - 1] ?? '') || /^(as|:|\.|::)$/.test(words[at + 1] ?? '')) return false;
  const isModule = (word: string, index: number) =>
    word.startsWith('"')
      ? word
          .replace(/(\.\w+)?"$/, '')
          .split(/["/:]/)
          .at(-1) === qualifier
      : word === qualifier && index < at && /^(\.|::|import)$/.test(words[index + 1] ?? '');
  return words.some(isModule);
}

function strip(parts: Part[], isImported: (qualifier: string, name: string) => boolean): void {
  const textAt = (at: number) => {
    const part = parts[at];
    return part && isToken(part) ? part.text : '';
  };
  for (let at = 2; at < parts.length; at++) {
    if (!ACCESS.test(textAt(at - 1)) || !isImported(textAt(at - 2), textAt(at))) continue;
    let from = at - 2;
    while (ACCESS.test(textAt(from - 1)) && /^\w+$/.test(textAt(from - 2))) from -= 2;
    if (ACCESS.test(textAt(from - 1))) continue;
    parts.splice(from, at + 1 - from, { text: textAt(at), isVariable: true });
    at = from + 1;
  }
}
