import type { Block } from './blocks.ts';
import { isEntryTitle, plainText, stepOf } from './lines.ts';
import type { Passage } from './passages.ts';
import { isCriteriaColumn } from './topics.ts';

const MARKS = /^(?:\[[ xX~/✓✔-]?\]\*?(?:\s+|$))?(?:#\d+\s+)?/;
const PLACEHOLDER =
  /^[\W_]*(?:none(?: yet| so far| known| identified| at this time)?|no response|n\/a|tbd|todo|high|medium|low)?[\W_]*$/i;
const SCENARIO = /^(?:scenario(?: outline)?|example)\b.{0,10}:/i;
/** Says more about the entry before it. */
const DETAIL =
  /^[*_]*(?:mitigations?|mitigated by|impact|likelihood|probability|severity|contingency|owner|rationale|reason|answer|a|decision|status)[*_]*:/i;
const OPENING_STEPS = new Set(['given', 'dado', 'dada', 'angenommen']);
const CLOSING_STEPS = new Set(['then', 'entonces', 'então', 'dann']);

/** Blocks as one line: "parent: child; child". */
export function flatten(blocks: Block[]): string {
  let line = '';
  let previous: Block | undefined;
  for (const block of blocks) {
    const text = textOf(block);
    if (!text) continue;
    const isLabelled = /^[^:]{1,30}: /.test(text) && line.includes(':');
    const runsOn =
      !line ||
      /[.:;,!?。：]$/.test(line) ||
      block.kind !== 'item' ||
      stepOf(text) ||
      /^(?:I want|so that) /i.test(text);
    line += `${runsOn ? '' : previous?.kind === 'item' || isLabelled ? ';' : ':'} ${text}`;
    previous = block;
  }
  return line.trim();
}

function textOf(block: Block): string {
  if (block.kind === 'rule') return '';
  if (block.kind === 'item') return flatten(block.blocks);
  if (block.kind === 'table') return rowsOf(block.rows).join('; ');
  if (block.kind === 'code') return block.text.includes('\n') ? plainText(block.text) : `\`${block.text.trim()}\``;
  return plainText(block.text.replace(MARKS, ''));
}

function rowsOf([header = [], ...rows]: string[][]): string[] {
  const cellText = (cell = '') =>
    plainText(
      cell
        .replaceAll('\\|', '|')
        .replace(/^\s*[-•] /, '')
        .replace(MARKS, ''),
    );
  const column = header.findIndex(isCriteriaColumn);
  if (column >= 0) return rows.flatMap((row) => (row[column] ?? '').split(/<br\s*\/?>/i).map(cellText));
  const columns = [...header.keys()].filter((index) => !/^(?:#|id|no\.?|status|done)?$/i.test(cellText(header[index])));
  return rows.map((row) =>
    columns
      .map((index) => ({ name: cellText(header[index]), text: cellText(row[index]?.replace(/<br\s*\/?>/gi, ' ')) }))
      .filter(({ text }) => text)
      .map(({ name, text }, index) => (index === 0 && !stepOf(name) ? text : `${name}: ${text}`))
      .join('; '),
  );
}

/** Joins steps written apart into one entry per scenario. Whole scenarios, and other entries, stay as they are. */
function joinSteps(entries: string[]): string[] {
  const joined: string[] = [];
  let state: 'none' | 'titled' | 'open' | 'closed' = 'none';
  for (const entry of entries) {
    const step = stepOf(entry);
    const closes = entry.split(/[\s,*]+/).some((word) => CLOSING_STEPS.has(word.toLowerCase()));
    const follows = step === 'and' || step === 'but' || CLOSING_STEPS.has(step ?? '');
    const continues = state === 'titled' || (state === 'open' && !OPENING_STEPS.has(step ?? ''));
    if (step && state !== 'none' && (follows || continues)) {
      joined.push(`${joined.pop()} ${entry}`);
      state = closes || state === 'closed' ? 'closed' : 'open';
    } else {
      joined.push(entry);
      if (!step) state = SCENARIO.test(entry) ? 'titled' : 'none';
      else state = OPENING_STEPS.has(step) && !closes ? 'open' : 'closed';
    }
  }
  return joined;
}

export const isScenario = (text: string) =>
  text.split('\n').some((line) => OPENING_STEPS.has(stepOf(line.trim()) ?? ''));

/** Given, and at some point Then. */
export const isWholeScenario = (entry: string): boolean => {
  const words = entry.toLowerCase().split(/[^\p{L}]+/u);
  const start = words.findIndex((word) => OPENING_STEPS.has(word));
  return start >= 0 && words.slice(start).some((word) => CLOSING_STEPS.has(word));
};

/** Markdown nests an item only from a certain indent on. People also put bullets under a numbered item with less, or none. */
export function withSubItems(blocks: Block[]): Block[] {
  const nested: Block[] = [];
  for (const block of blocks) {
    const last = nested.at(-1);
    if (block.kind === 'item' && last?.kind === 'item' && isSubItem(block, last)) {
      nested[nested.length - 1] = { ...last, blocks: [...last.blocks, block] };
    } else nested.push(block);
  }
  return nested;
}

type Item = Block & { kind: 'item' };

const isSubItem = (item: Item, above: Item) =>
  (item.column ?? 0) >= (above.column ?? 0) + 2 || (above.number !== undefined && item.number === undefined);

export const isDetail = (text: string): boolean => DETAIL.test(text);

/** With no bullets, a line that starts like a sentence is an entry, unless it is part of wrapped prose. */
function linesOf(text: string): string[] {
  const lines = text.split('\n').map(plainText);
  const isWrapped = lines.some((line) => /^\p{Ll}/u.test(line) && !stepOf(line));
  return isWrapped && !isScenario(text)
    ? [plainText(text)]
    : lines.join('\n').split(isWrapped ? /\n(?=\P{Ll})/u : '\n');
}

/** The entries of a section: its top-level items, table rows and scenarios; failing those, its sentences. */
export function itemsOf({ blocks, subtitle }: Passage): string[] {
  const hasList = blocks.some((block) => block.kind === 'item' || block.kind === 'table');
  const entries = withSubItems(blocks).flatMap((block, at, all): string[] => {
    if (block.kind === 'table') return rowsOf(block.rows);
    if (block.kind === 'item') return [flatten(block.blocks)];
    if (block.kind === 'code') return codeEntries(block, hasList);
    if (block.kind !== 'text') return [];
    const isEntry =
      !hasList || isDetail(flatten(all.slice(at + 1, at + 2))) || isScenario(block.text) || isEntryTitle(block.text);
    return isEntry ? linesOf(block.text).map(plainText) : [];
  });
  const items = joinSteps(entries).filter((item) => /\p{L}/u.test(item) && !isPlaceholder(item));
  if (subtitle && items.length > 0 && isDetail(`${subtitle}:`)) return [`${subtitle}: ${items.join('; ')}`];
  if (subtitle && items.some(isDetail) && items.slice(1).every(isDetail)) {
    return [`${subtitle}: ${items.join(' ')}`];
  }
  if (!subtitle || !isEntryTitle(subtitle)) return items;
  // "### AC1: Sign in" over prose or a scenario is one entry; over a list, it is a group of them.
  if (hasList && items.length > 1 && !/^(?:R|Q|scenario)/i.test(subtitle)) return items;
  return [items.length ? `${subtitle}: ${items.join(' ')}` : subtitle];
}

export const isPlaceholder = (text: string) =>
  !/[^\P{L}a-zA-Z]/u.test(text) && text.length < 40 && PLACEHOLDER.test(text);

function codeEntries(block: Block & { kind: 'code' }, hasList: boolean): string[] {
  if (!isScenario(block.text)) return hasList ? [] : [textOf(block)];
  const steps = block.text.replace(/^\s*(?:feature:|background:|[@#]).*$/gim, '');
  const lines = steps.split('\n').map((line) => line.trim());
  return lines
    .join('\n')
    .split(/\n(?=[*_]*(?:given|when|then|and|but|scenario)\b)/i)
    .map(plainText);
}
