import type { Block } from './blocks.ts';
import { flatten, withSubItems } from './items.ts';
import { isTitled, liesUnder, type Passage } from './passages.ts';
import { isListTopic } from './topics.ts';

const BOX = /^\[([ xX~/✓✔-]?)\]\*?(?:\s|$)/;
const LISTS_TASKS =
  /^(?:(?:open|remaining|implementation) )?(?:tasks|task list|todos?|to do|work items|remaining work|action items|(?:high|medium|low) priority)$/;
const NOT_NOW = /^(?:optional|future(?: \w+)?|nice to haves?|later|someday|deferred|post completion)$/;
/** A template's questions about the document itself, or to its author. */
const ABOUT_THE_DOCUMENT =
  /^(?:review (?:and )?acceptance checklist|execution status|progress tracking|(?:task )?validation checklist|constitution check|code of conduct|prerequisites|pre ?flight checklist)$/;
const DECLARATION = /^I(?:'ve|'m|'d| have| am| agree| will| would| can| confirm\w*| search\w*| check\w*| read)\b/;
const LISTS_COMMANDS = /^(?:validation|verification|quality|test|check) (?:commands|gates?)$/;

export interface Checklist {
  open: string[];
  /** How many items are ticked, or put off. */
  closed: number;
}

type Item = Block & { kind: 'item' };

const boxOf = ({ blocks: [first] }: Item) => (first?.kind === 'text' ? BOX.exec(first.text)?.[1] : undefined);
export const hasBox = (block: Block): boolean => block.kind === 'item' && boxOf(block) !== undefined;
const isTicked = (item: Item) => /[xX✓✔]/.test(boxOf(item) ?? '') || /^(?:✅|~~)/.test(flatten([item]));
const itemsIn = (blocks: Block[]) => withSubItems(blocks).filter((block) => block.kind === 'item');
const holdsBox = (item: Item): boolean => boxOf(item) !== undefined || itemsIn(item.blocks).some(holdsBox);

const withoutTicked = (item: Item): Item => ({
  ...item,
  blocks: item.blocks.flatMap((block): Block[] =>
    block.kind !== 'item' ? [block] : isTicked(block) ? [] : [withoutTicked(block)],
  ),
});

/** An open item is one task with all that is open under it. Under any other item, each open one is a task. */
function collect(items: Item[], needsBox: boolean, checklist: Checklist): void {
  for (const item of items) {
    if (isTicked(item)) checklist.closed++;
    if (!isTicked(item) && (!needsBox || boxOf(item) !== undefined))
      checklist.open.push(flatten([withoutTicked(item)]));
    else collect(itemsIn(item.blocks), true, checklist);
  }
}

/** The work that a passage lists. The boxes of a bug report are answers to its form, unless they are headed as tasks. */
export function checklistOf(passage: Passage, isBug: boolean): Checklist {
  const checklist: Checklist = { open: [], closed: 0 };
  const isHeadedSo = liesUnder(passage, LISTS_TASKS);
  if (isListTopic(passage.topic) || liesUnder(passage, ABOUT_THE_DOCUMENT) || (isBug && !isHeadedSo)) return checklist;
  const items = itemsIn(passage.blocks);
  // Further down, a plain list says which files a task touches, or how.
  const isPlainList = isTitled(passage, LISTS_TASKS) && !items.some(holdsBox);
  collect(items, !isPlainList, checklist);
  const open = checklist.open.filter((task) => /\p{L}/u.test(task) && !DECLARATION.test(task));
  return liesUnder(passage, NOT_NOW) ? { open: [], closed: checklist.closed + open.length } : { ...checklist, open };
}

/** The lines of a section such as "Validation Commands", each with its command in backticks. */
export function commandLinesOf(passage: Passage): string[] {
  if (isListTopic(passage.topic) || !isTitled(passage, LISTS_COMMANDS)) return [];
  return passage.blocks.flatMap((block) => {
    if (block.kind === 'item') return [flatten([block])];
    const lines =
      block.kind === 'code' ? block.text.split('\n').map((line) => line.replace(/(?:^|\s)#.*/, '').trim()) : [];
    return lines.filter(Boolean).map((line) => `\`${line}\``);
  });
}
