import type { Block } from './blocks.ts';
import { plainText } from './lines.ts';
import { isListTopic, type Topic, topicOf, topicOfHeading } from './topics.ts';

/** The blocks between one title and the next, with the topic of the section that they are in. */
export interface Passage {
  topic: Topic | undefined;
  /** The title directly above, where that is a subtitle within the section. */
  subtitle?: string;
  /** Opened by a label on the same line, as in "**Goal:** ship it". */
  inline?: boolean;
  blocks: Block[];
}

interface Section {
  depth: number;
  topic: Topic | undefined;
}

const LABEL_DEPTH = 7;

export function readPassages(blocks: Block[]): Passage[] {
  const passages: Passage[] = [];
  let sections: Section[] = [];
  let current: Passage = { topic: undefined, blocks: [] };
  const open = (passage: Passage) => {
    passages.push(passage);
    current = passage;
  };
  const enter = (depth: number, title: string, named: Topic | undefined) => {
    sections = sections.filter((section) => section.depth < depth);
    const outer = sections.at(-1)?.topic;
    // "Overview" under "Risks" is still about risks.
    const own = isListTopic(outer) && !isListTopic(named) && named !== 'aside' ? undefined : named;
    const inherited = isListTopic(outer) || current.blocks.length === 0 ? outer : undefined;
    sections.push({ depth, topic: own ?? inherited });
    open({ topic: own ?? inherited, subtitle: own ? undefined : plainText(title), blocks: [] });
  };
  open(current);

  for (const block of blocks) {
    const label = titleLabel(block, current);
    const underLabel = sections.find((section) => section.depth === LABEL_DEPTH);
    if (block.kind === 'heading') {
      const { topic, rest } = topicOfHeading(block.text) ?? {};
      const isEntry = rest !== undefined && isListTopic(topic) && sections.at(-1)?.topic === topic;
      if (block.depth > 0) enter(block.depth, block.text, isEntry ? undefined : topic);
      if (rest && current.topic === 'objective') current.blocks.push({ kind: 'text', text: rest });
    } else if (label?.rest === '') {
      // "The feature is done when:" leads into a list, where "**Risks:**" opens a section.
      const leadsIn = !label.topic && block.kind === 'text' && !/^\W*(\*\*|__)/.test(block.text);
      const isGroup = current.blocks.length === 0 || (sections.at(-1)?.depth ?? 0) > LABEL_DEPTH;
      const isSubtitle = !label.topic && underLabel && isGroup;
      if (leadsIn && current.topic && !isListTopic(current.topic) && !underLabel) current.blocks.push(block);
      else enter(LABEL_DEPTH + (isSubtitle ? 1 : 0), label.title, label.topic);
      if (block.kind === 'item') current.blocks.push(...block.blocks.slice(1));
    } else if (block.kind === 'rule' || (label && underLabel && !(label.topic && label.topic === current.topic))) {
      if (underLabel) enter(LABEL_DEPTH, '', undefined);
      if (underLabel) current.subtitle = undefined;
      if (label) place(block);
    } else place(block);
  }
  return passages;

  function place(block: Block) {
    const inList = isListTopic(current.topic);
    if (block.kind === 'text' && block.label?.topic && block.label.topic !== current.topic) {
      const { topic, rest } = block.label;
      if (!inList || (isListTopic(topic) && !current.subtitle) || topic === 'aside') {
        const text = [rest, ...block.text.split('\n').slice(1)].join('\n');
        passages.push({ topic, inline: true, blocks: [{ kind: 'text', text }] });
        return;
      }
    }
    if (block.kind === 'item' && (!inList || opensSection(block))) {
      const inner = readPassages(block.blocks).filter((passage) => passage.topic);
      passages.push(...inner.filter(({ topic, inline }) => isListTopic(topic) && (!inline || topic === 'criteria')));
      if (inList && block.blocks[0]?.kind === 'text' && block.blocks[0].label?.topic) return;
    }
    if (block.kind === 'table' && !inList && block.rows[0]?.some(isCriteriaColumn)) {
      passages.push({ topic: 'criteria', blocks: [block] });
    } else current.blocks.push(block);
  }
}

export const isCriteriaColumn = (header: string): boolean => topicOf(header) === 'criteria' && /\s/.test(header);

/** An item such as "- **Constraints:**" with a list of its own. */
function opensSection({ blocks: [first, second] }: { blocks: Block[] }): boolean {
  return first?.kind === 'text' && first.label?.rest === '' && isListTopic(first.label.topic) && second !== undefined;
}

/** Plain text numbers its titles, and "2. Acceptance criteria" then parses as an item. */
function titleLabel(block: Block, current: Passage) {
  if (block.kind === 'text') return block.label;
  if (block.kind !== 'item' || !block.numbered) return undefined;
  const [first] = block.blocks;
  if (first?.kind !== 'text' || first.label?.rest !== '') return undefined;
  const isTitle = first.label.topic && (!isListTopic(current.topic) || first.label.topic !== 'aside');
  return isTitle ? first.label : undefined;
}
