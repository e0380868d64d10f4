import type { Block } from './blocks.ts';
import { hasBox } from './checklist.ts';
import { flatten } from './items.ts';
import { plainText } from './lines.ts';
import { isTitled, liesUnder, type Passage } from './passages.ts';
import { IMPERATIVE, isListTopic, plainName, STATEMENT_TOPICS, type Topic, topicOfHeading } from './topics.ts';

/** What a document says that it is for. Its text is empty if it does not say. */
export interface Objective {
  text: string;
  /** Lower is surer: a section called "Objective" beats a title. */
  rank: number;
  from?: Passage;
}

const KINDS = String.raw`(?:(?:product|feature|ralph|implementation|fix|technical|software|bug) )*(?:requirements?|specification|spec|design|plan|tasks|task list|todo|prd|proposal|change|report|issue|bug|checklist)(?: documents?| \(prd\))?`;
const TEMPLATE_TITLE = new RegExp(
  `^(?:${KINDS}|(?:added|modified|removed|renamed) requirements|implementation)(?: md)?$`,
);
const KIND_BEFORE = new RegExp(String.raw`^[^\p{L}\p{N}]*${KINDS}(?: \d+)?(?:\]:?|:| [-–—]) +`, 'iu');
const KIND_AFTER =
  /(?: [-–—]|:)? (?:implementation plan|fix plan|implementation tasks|product requirements document)$/i;
/** Its objective is that of one part of the work. */
export const PART = /^(?:(?:phase|task|step|milestone|(?:user )?story|us|requirement|epic|sprint) \d|requirement )/;
/** An image, or a field such as "Status: Draft". */
const NOT_PROSE = /^\[?!\[|^\p{Lu}\p{L}+(?: \p{L}+)?: /u;
/** An "Input" line that names other documents, or was never filled in. */
const NOT_A_DESCRIPTION = /^(?:design documents|(?:feature )?spec(?:ification)? from|\$ARGUMENTS|\[|\S+$)/i;

/** Among headings of its own level, the first is a title only if it has nothing under it. */
function titleHeading(blocks: Block[]): string | undefined {
  const [heading, ...others] = blocks.filter((block) => block.kind === 'heading');
  if (!heading) return undefined;
  const named = topicOfHeading(heading.text, heading.depth);
  if (named && (!named.rest || isListTopic(named.topic))) return undefined;
  const peer = others.find(({ depth }) => depth <= heading.depth);
  return heading.depth <= 1 || !peer || blocks[blocks.indexOf(heading) + 1] === peer ? heading.text : undefined;
}

/** The document's title, less what its template put there: "Export" for "Feature Specification: Export". */
export function titleOf(blocks: Block[]): string {
  const [first, second] = blocks;
  const labelled =
    first?.kind === 'text' ? /^[*_]*(?:title|subject)[*_]*:[*_]*\s*(.+)/i.exec(first.text)?.[1] : undefined;
  const isLoneLine = first?.kind === 'text' && second && !first.label && /^[^\n]{0,120}[^\n.:!?]$/.test(first.text);
  const title = plainText(labelled ?? titleHeading(blocks) ?? (isLoneLine ? first.text : ''));
  return TEMPLATE_TITLE.test(plainName(title)) ? '' : title.replace(KIND_BEFORE, '').replace(KIND_AFTER, '');
}

const isSentence = (block: Block) => block.kind === 'text' && !block.label && !NOT_PROSE.test(block.text);

/** Paragraphs stay apart; a list joins the paragraph that leads into it. */
export function proseOf(blocks: Block[]): string {
  const paragraphs: Block[][] = [];
  for (const block of blocks.filter(({ kind }) => kind !== 'table')) {
    if (block.kind === 'item' && paragraphs.length) paragraphs.at(-1)?.push(block);
    else paragraphs.push([block]);
  }
  const prose = paragraphs.map(flatten).filter(Boolean).join('\n\n');
  return prose.replace(/^User description: ["“]?(.*?)["”]?$/s, '$1');
}

/** A title that gives an order is a sentence of its own. Any other is a label for the text. */
function joined(title: string, text: string): string {
  const mark = /[.!?:]$/.test(title) ? '' : IMPERATIVE.test(title) ? '.' : ':';
  return [title, text].filter(Boolean).join(`${mark} `);
}

const isInput = (passage: Passage) => isTitled(passage, /^input$/);

function sectionFor(topic: Topic, passages: Passage[]): Passage | undefined {
  // A summary after the phases of a plan sums up their tasks.
  const secondList = passages.filter((passage) => !passage.topic && passage.blocks.some(hasBox))[1];
  const [first, second] = (
    secondList && topic === 'summary' ? passages.slice(0, passages.indexOf(secondList)) : passages
  )
    .filter((passage) => passage.topic === topic && proseOf(passage.blocks) && !liesUnder(passage, PART))
    .filter((passage) => !(isInput(passage) && NOT_A_DESCRIPTION.test(proseOf(passage.blocks))))
    .sort((a, b) => a.depth - b.depth);
  // A title that every story or phase repeats gives that part's objective, not the document's.
  const isRepeated = first && first.depth > 2 && first.depth === second?.depth && second.subtitle === undefined;
  return isRepeated && topic === 'objective' ? undefined : first;
}

export function objectiveOf(passages: Passage[], title: string): Objective {
  for (const [rank, topic] of STATEMENT_TOPICS.entries()) {
    const from = sectionFor(topic, passages);
    if (from) return { text: joined(isInput(from) ? title : '', proseOf(from.blocks)), rank, from };
  }
  const isOpening = (passage: Passage) => !passage.topic && !liesUnder(passage, /./) && passage.blocks.some(isSentence);
  const opening =
    passages.slice(0, 2).find(isOpening) ?? passages.slice(1, 2).find(({ subtitle }) => subtitle === title);
  const sentences = opening?.blocks.filter((block) => isSentence(block) && flatten([block]) !== title) ?? [];
  return { text: joined(title, proseOf(sentences)), rank: STATEMENT_TOPICS.length };
}

/** An issue's title says what is wanted. A bug's says what is wrong, and the goal is to fix that. */
export function objectiveOfIssue(passages: Passage[], title: string, isBug: boolean): Objective {
  const stated = objectiveOf(passages, title);
  if (stated.rank === 0 || !(title || isBug)) return stated;
  const symptom = title || stated.text || proseOf(sectionFor('symptom', passages)?.blocks ?? []);
  const asksAlready = !isBug || IMPERATIVE.test(symptom) || /^fix\b/i.test(symptom);
  return { text: asksAlready ? symptom : `Fix this bug${symptom && `: ${symptom}`}`, rank: 1 };
}
