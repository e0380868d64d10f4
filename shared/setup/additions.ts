import { isDeepStrictEqual } from 'node:util';
import { parse as parseToml } from 'smol-toml';
import { badInput, messageOf } from '../errors.ts';
import { namesBundle } from './bundles.ts';
import { addItem, newlineOf, removeAt, setValue, valueAt } from './json-edit.ts';

// Additions, put into and taken out of a file's text. A missing file is the empty text.

/** One thing that `init` puts in place and `uninstall` takes out. `file` is from the project's root. */
export type Addition =
  /** A whole file that is goald's. */
  | { kind: 'file'; file: string; content: string }
  /** A value at a key of a JSON settings file. */
  | { kind: 'json-value'; file: string; at: string[]; value: unknown }
  /** Items in a list of a JSON settings file. `isOurs` finds those of an earlier `init`, whose paths may differ. */
  | { kind: 'json-items'; file: string; at: string[]; items: unknown[]; isOurs(item: unknown): boolean }
  /** Lines between two `#` marker comments, as in a TOML file. */
  | { kind: 'block'; file: string; content: string };

/** `label` tells a block from those of other projects that share the file. */
export type Labelled = Addition & { label?: string };

type Of<Kind> = Extract<Labelled, { kind: Kind }>;

const asJson = (text: string) => (text.trim() ? text : '{}\n');
const asStored = (value: unknown) => JSON.parse(JSON.stringify(value));
const holds = (list: unknown[], item: unknown) =>
  list.some((each) => isDeepStrictEqual(asStored(each), asStored(item)));

function itemsAt(text: string, at: string[]): unknown[] {
  const list = valueAt(asJson(text), at);
  return Array.isArray(list) ? list : [];
}

const markers = ({ label = 'goald' }: Of<'block'>) => [`# >>> ${label} >>>`, `# <<< ${label} <<<`] as const;

const blockOf = (addition: Of<'block'>, text: string) =>
  `${markers(addition).join(`\n${addition.content.trim()}\n`)}\n`.replaceAll('\n', newlineOf(text));

function withoutBlock(text: string, addition: Of<'block'>): string {
  const [open, close] = markers(addition);
  const [start, end] = [text.indexOf(open), text.indexOf(close)];
  if (start < 0 && end < 0) return text;
  if (start < 0 || end < start) throw badInput(`one of the lines "${open}" and "${close}" is missing from it`);
  return text.slice(0, start) + text.slice(end + close.length).replace(/^\r?\n/, '');
}

function requireToml(text: string, complaint: string): void {
  try {
    parseToml(text);
  } catch (error) {
    throw badInput(`${complaint} (${messageOf(error).split('\n')[0]})`);
  }
}

export function isInPlace(text: string, addition: Labelled): boolean {
  switch (addition.kind) {
    case 'file':
      return text === addition.content;
    case 'block':
      return text.includes(blockOf(addition, text).trimEnd());
    case 'json-value':
      return holds([addition.value], valueAt(asJson(text), addition.at) ?? null);
    case 'json-items': {
      const present = itemsAt(text, addition.at);
      return addition.items.every((item) => holds(present, item));
    }
  }
}

export function put(text: string, addition: Labelled): string {
  if (isInPlace(text, addition)) return text;
  switch (addition.kind) {
    case 'file':
      if (text.trim()) throw badInput('it is not one that goald wrote, and goald needs its name');
      return addition.content;
    case 'block': {
      const rest = withoutBlock(text, addition);
      const merged = rest + (rest && !rest.endsWith('\n') ? newlineOf(text) : '') + blockOf(addition, text);
      if (!addition.file.endsWith('.toml')) return merged;
      requireToml(rest, 'it cannot be read');
      requireToml(merged, "it has a key that goald's settings need");
      return merged;
    }
    case 'json-value':
      return setValue(asJson(text), addition.at, addition.value);
    case 'json-items': {
      const present = itemsAt(text, addition.at);
      const missing = addition.items.filter((item) => !holds(present, item));
      return missing.reduce<string>((edited, item) => addItem(edited, addition.at, item), asJson(text));
    }
  }
}

/** Removes the lists and objects along `at` that are empty now and were not there at first. */
function prune(text: string, at: string[], original: string): string {
  const value = valueAt(text, at);
  const isEmpty = value === undefined || holds([[], {}], value);
  if (at.length === 0 || !isEmpty || valueAt(asJson(original), at) !== undefined) return text;
  return prune(removeAt(text, at), at.slice(0, -1), original);
}

function takeOutOfJson(text: string, addition: Of<'json-value' | 'json-items'>, original: string): string {
  const { at } = addition;
  if (addition.kind === 'json-items') {
    const kept = itemsAt(original, at);
    // An addition that comes from the record has no `isOurs`.
    const isOurs = (item: unknown) => (holds(addition.items, item) || addition.isOurs?.(item)) && !holds(kept, item);
    return itemsAt(text, at).reduceRight<string>(
      (edited, item, index) => (isOurs(item) ? removeAt(edited, [...at, index]) : edited),
      text,
    );
  }
  if (!isInPlace(text, addition) && !namesBundle(JSON.stringify(valueAt(text, at) ?? null))) return text;
  const earlier = valueAt(asJson(original), at);
  return earlier === undefined ? removeAt(text, at) : setValue(text, at, earlier);
}

/** Takes an addition out of a file that may have been edited since. `original` is the file before `init`. */
export function takeOut(text: string, addition: Labelled, original: string): string {
  if (addition.kind === 'file') return text === addition.content || /\bgoald\b/.test(text) ? original : text;
  if (addition.kind === 'block') return withoutBlock(text, addition);
  if (!text.trim()) return text;
  const rest = prune(takeOutOfJson(text, addition, original), addition.at, original);
  return !original && /^\s*\{\s*\}\s*$/.test(rest) ? '' : rest;
}
