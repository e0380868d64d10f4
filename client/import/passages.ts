import type { Block } from './blocks.ts';
import { isEntryTitle, type Label, plainText, stepOf } from './lines.ts';
import { isCriteriaColumn, isListTopic, plainName, type Topic, topicOfHeading } from './topics.ts';

/** The blocks between one title and the next, with the topic of the section that they are in. */
export interface Passage {
  topic: Topic | undefined;
  /** A heading's level. Labels lie deeper than any heading. */
  depth: number;
  /** The title directly above, where that is a subtitle within the section. */
  subtitle?: string;
  title?: string;
  /** Its title is that of the whole document. */
  isWhole?: boolean;
  /** The section that this one lies in. */
  outer?: Passage;
  blocks: Block[];
}

type Text = Block & { kind: 'text' };
type Item = Block & { kind: 'item' };

const LABEL_DEPTH = 7;
/** A label with its text on the same line, as in "**Goal:** ship it". */
const INLINE_DEPTH = 9;

/** The passage's own section and those around it, outermost first, less the document's title. */
export const sectionsOf = (passage: Passage | undefined): Passage[] =>
  passage ? [...sectionsOf(passage.outer), ...(passage.title && !passage.isWhole ? [passage] : [])] : [];

export const isTitled = ({ title = '' }: Passage, titles: RegExp): boolean => titles.test(plainName(title));

export const liesUnder = (passage: Passage, titles: RegExp): boolean =>
  sectionsOf(passage).some((section) => isTitled(section, titles));

export function readPassages(blocks: Block[]): Passage[] {
  const reader = new PassageReader();
  for (const block of blocks) reader.read(block);
  return reader.passages;
}

class PassageReader {
  #current: Passage = { topic: undefined, depth: 0, blocks: [] };
  readonly passages = [this.#current];
  /** The sections around the current block, outermost first. */
  #open: Passage[] = [];
  #titleNumber: number | undefined;

  read(block: Block): void {
    if (block.kind === 'heading') this.#heading(block.depth, block.text);
    else if (block.kind === 'rule') this.#leaveLabel();
    else if (block.kind === 'text') this.#text(block);
    else if (block.kind === 'item') this.#item(block);
    else if (block.kind === 'table' && !this.#inList && block.rows[0]?.some(isCriteriaColumn)) {
      this.passages.push({ topic: 'criteria', depth: INLINE_DEPTH, outer: this.#current, blocks: [block] });
    } else this.#current.blocks.push(block);
  }

  get #inList(): boolean {
    return isListTopic(this.#current.topic);
  }

  get #inListHeading(): boolean {
    return this.#open.some(({ depth, topic }) => depth < LABEL_DEPTH && this.#inList && topic === this.#current.topic);
  }

  get #underLabel(): boolean {
    return this.#current.depth >= LABEL_DEPTH;
  }

  #enter(depth: number, title: string | undefined, named?: Topic): void {
    this.#open = this.#open.filter((section) => section.depth < depth);
    const outer = this.#open.at(-1);
    const own = staysIn(outer?.topic, named) ? undefined : named;
    // An objective's section reaches into its subsections only when it has no text of its own.
    const inherited = isListTopic(outer?.topic) || outer?.blocks.length === 0 ? outer?.topic : undefined;
    this.#current = {
      topic: own ?? inherited,
      depth,
      subtitle: own ? undefined : title && plainText(title),
      title: title && plainText(title),
      outer,
      blocks: [],
    };
    this.#open.push(this.#current);
    this.passages.push(this.#current);
  }

  #leaveLabel(): void {
    if (!this.#underLabel) return;
    this.#enter(LABEL_DEPTH, undefined);
    this.#current.depth = this.#open.at(-2)?.depth ?? 0;
    this.#open.pop();
  }

  #heading(depth: number, text: string): void {
    if (depth === 0) return;
    const isScenario = /^scenario:/i.test(text);
    const { topic, rest } = isScenario ? { topic: 'done' as const, rest: text } : (topicOfHeading(text, depth) ?? {});
    const isFirst = depth === 1 && this.passages.every((passage) => passage.depth !== 1);
    this.#enter(depth, text, topic);
    this.#current.isWhole = isFirst && (!topic || (!!rest && !isListTopic(topic)));
    if (!rest || this.#current.subtitle) return;
    // "## Risk: slow exports" is itself an entry, where "## Risks: phase 1" only heads some.
    if (topic === 'objective') this.#current.blocks.push({ kind: 'text', text: rest });
    else if (/^\W*(?:risk|question|AC|scenario)\b/i.test(text)) this.#current.subtitle = plainText(text);
  }

  #text(block: Text): void {
    const { label } = block;
    const { topic, blocks } = this.#current;
    if (label && (label.rest === '' || (label.topic && /[:：]$/.test(label.rest)))) {
      const leadsIntoProse = !label.topic && topic && !this.#inList && !/^\W*(?:\*\*|__)/.test(block.text);
      if (leadsIntoProse && (!this.#underLabel || blocks.length === 0)) blocks.push(block);
      else this.#label(label);
      return;
    }
    // Nothing marks where a label's section ends, so it ends with its list or at the next label.
    const endsSection = label ? label.topic !== topic && blocks.length > 0 : blocks.at(-1)?.kind === 'item';
    if (isEntryTitle(block.text) && this.#inList) {
      if (this.#underLabel && isEntryTitle(this.#current.subtitle)) this.#enter(this.#current.depth, undefined);
    } else if (endsSection && !stepOf(block.text) && !this.#inListHeading) this.#leaveLabel();
    if (label?.topic && !staysIn(this.#current.topic, label.topic) && !(this.#inList && this.#current.subtitle)) {
      const text = [label.rest, ...block.text.split('\n').slice(1)].join('\n');
      const { topic, title } = label;
      this.passages.push({ topic, title, depth: INLINE_DEPTH, outer: this.#current, blocks: [{ kind: 'text', text }] });
    } else this.#current.blocks.push(block);
  }

  /** A label directly under another starts the first of that one's groups. */
  #label({ title, topic }: Label): void {
    const { depth, blocks, topic: around } = this.#current;
    const isGroup = !topic && around && (depth > LABEL_DEPTH || (depth === LABEL_DEPTH && blocks.length === 0));
    this.#enter(isGroup ? LABEL_DEPTH + 1 : LABEL_DEPTH, title, topic);
  }

  #item(item: Item): void {
    const [first, ...rest] = item.blocks;
    const label = first?.kind === 'text' && first.label?.rest === '' ? first.label : undefined;
    if (first?.kind === 'text' && this.#isNumberedTitle(first, label, item.number)) {
      this.#titleNumber = item.number;
      this.#enter(LABEL_DEPTH, first.text, label?.topic);
      for (const block of rest) this.read(block);
      return;
    }
    const opensSection = isListTopic(label?.topic) && rest.length > 0;
    if (opensSection || !this.#inList) {
      const inner = readPassages(item.blocks).filter(
        ({ topic }) => isListTopic(topic) || /^(?:objective|expected|symptom)$/.test(topic ?? ''),
      );
      this.passages.push(...inner.map((passage) => ({ ...passage, outer: this.#current })));
    }
    if (!opensSection) this.#current.blocks.push(item);
  }

  /** Plain text numbers its titles, and "2. Acceptance criteria" then parses as an item. */
  #isNumberedTitle({ text }: Text, label: Label | undefined, number: number | undefined): boolean {
    if (number === undefined || this.#inListHeading) return false;
    const last = this.#current.blocks.at(-1);
    if (last?.kind === 'item' && last.number === number - 1 && this.#inList) return false;
    if (label?.topic) return !(this.#inList && number === 1);
    return this.#titleNumber === number - 1 && /^(?:\S+ ){0,3}\S*[^.?!\s]$/.test(text);
  }
}

/** "Overview" under "Risks" is still about risks, and "Done when" under "Acceptance criteria" lists criteria. */
function staysIn(outer: Topic | undefined, named: Topic | undefined): boolean {
  if (!isListTopic(outer) || named === 'aside') return false;
  return !isListTopic(named) || named === outer || (outer === 'criteria' && named === 'done');
}
