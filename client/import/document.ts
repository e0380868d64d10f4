import { type Block, readBlocks } from './blocks.ts';
import { flatten, itemsOf } from './items.ts';
import { plainText } from './lines.ts';
import { type Passage, readPassages } from './passages.ts';
import { STATEMENT_TOPICS, type Topic, topicOfHeading } from './topics.ts';

/** What one PRD says. */
export interface PrdDocument {
  objective: string;
  /** Lower is surer: a section called "Objective" beats a title. */
  objectiveRank: number;
  criteria: string[];
  constraints: string[];
  risks: string[];
  open_questions: string[];
}

const ALREADY_NEGATIVE = /^(?:no|not|never|do not|don't|won't|will not|we (?:will not|won't|are not))\b/i;

export function readPrd(text: string): PrdDocument {
  const blocks = readBlocks(text);
  const passages = readPassages(blocks);
  const items = (topic: Topic) => passages.filter((passage) => passage.topic === topic).flatMap(itemsOf);
  const [criteria, risks] = [items('criteria'), items('risks')];
  // As a bare constraint, the non-goal "Dark mode" would ask for the opposite of what it means.
  const nonGoals = items('nonGoals').map((item) => (ALREADY_NEGATIVE.test(item) ? item : `Out of scope: ${item}`));
  return {
    ...objectiveOf(passages, blocks),
    criteria: criteria.length ? criteria : items('done'),
    constraints: [...items('constraints'), ...nonGoals],
    risks: risks.filter((risk) => !risk.endsWith('?')),
    open_questions: [...items('questions'), ...risks.filter((risk) => risk.endsWith('?'))],
  };
}

function objectiveOf(passages: Passage[], blocks: Block[]): { objective: string; objectiveRank: number } {
  for (const [objectiveRank, topic] of STATEMENT_TOPICS.entries()) {
    const found = passages.filter((passage) => passage.topic === topic && proseOf(passage.blocks));
    const [first, second] = found.sort((a, b) => a.depth - b.depth);
    // A title that every story or phase repeats gives that part's objective, not the document's.
    const best =
      first &&
      first.depth > 2 &&
      first.depth === second?.depth &&
      second.subtitle === undefined &&
      topic === 'objective'
        ? undefined
        : first;
    if (best) return { objective: proseOf(best.blocks), objectiveRank };
  }
  const heading = blocks.find((block) => block.kind === 'heading');
  const isTitle = heading && !/^(?:criteria|done|constraints|risks|questions)$/.test(wholeTopic(heading.text));
  const opening = passages.slice(0, 2).find((passage) => !passage.topic && passage.blocks.some(isSentence));
  const prose = opening?.blocks.filter(isSentence) ?? [];
  const title = isTitle ? plainText(heading.text) : '';
  const objective = [title, proseOf(prose)].filter(Boolean).join(/[.!?:]$/.test(title) ? ' ' : ': ');
  return { objective, objectiveRank: STATEMENT_TOPICS.length };
}

function wholeTopic(title: string): string {
  const named = topicOfHeading(title);
  return named && !named.rest ? named.topic : '';
}

const isSentence = (block: Block) => block.kind === 'text' && !block.label && !/^\[?!\[/.test(block.text);

/** Paragraphs stay apart; a list joins the paragraph that leads into it. */
function proseOf(blocks: Block[]): string {
  const paragraphs: Block[][] = [];
  for (const block of blocks) {
    if (block.kind === 'item' && paragraphs.length) paragraphs.at(-1)?.push(block);
    else paragraphs.push([block]);
  }
  const prose = paragraphs.map(flatten).filter(Boolean).join('\n\n');
  return prose.replace(/^User description: ["“]?(.*?)["”]?$/s, '$1');
}
