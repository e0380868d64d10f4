import { type Block, readBlocks } from './blocks.ts';
import { checklistOf, commandLinesOf } from './checklist.ts';
import { namesOwnChecks } from './checks.ts';
import type { SourceFile } from './files.ts';
import { flatten, isDetail, isPlaceholder, isScenario, isWholeScenario, itemsOf } from './items.ts';
import { stepOf } from './lines.ts';
import { liesUnder, type Passage, readPassages, sectionsOf } from './passages.ts';
import { shortened } from './shorten.ts';
import { objectiveOf, objectiveOfIssue, PART, proseOf, titleOf } from './statement.ts';
import { isListTopic, type Topic } from './topics.ts';

/** One thing that a document says, and the section that says it. */
export interface Entry {
  /** A `check` counts only if it has a command, and a `manual` criterion stays one even if it has. A `closed` task is ticked or put off, and has no text. */
  role: 'statement' | 'criterion' | 'manual' | 'check' | 'task' | 'closed' | 'constraint' | 'risk' | 'question';
  text: string;
  section: string;
}

/** What one PRD, plan or issue says. */
export interface Document {
  title?: string;
  objective: string;
  /** Lower is surer: a section called "Objective" beats a title. */
  objectiveRank: number;
  entries: Entry[];
  sections: string[];
}

/** A file as it was read. `isPlan`: its sections are the stories of a JSON plan. */
export type Source = Document & SourceFile & { isPlan?: boolean };

const ALREADY_NEGATIVE = /^(?:no|not|never|do not|don't|won't|will not|we (?:will not|won't|are not))\b/i;
const TELLS_STORIES = /^(?:(?:user )?(?:story|stories|scenarios?)|us \d)/;
const ISSUE_HEADER = /^title:[ \t]+(.*)\r?\n((?:[\w-]+:.*\r?\n)+)--[ \t]*(?:\r?\n|$)/;
const UNANSWERED = /^A clear and concise description/;

function sectionOf(passage: Passage | undefined): string {
  return sectionsOf(passage)[0]?.title ?? 'The opening';
}

const entriesOf = (role: Entry['role'], passages: Passage[], read = itemsOf): Entry[] =>
  withDetails(
    passages.flatMap((passage) => read(passage).map((text) => ({ role, text, section: sectionOf(passage) }))),
  );

/** A mitigation, an answer or a reason belongs to the entry before it. */
function withDetails(entries: Entry[]): Entry[] {
  const joined: Entry[] = [];
  for (const entry of entries) {
    const last = joined.at(-1);
    if (last && /^(?:risk|question|constraint)$/.test(entry.role) && isDetail(entry.text))
      last.text = shortened(`${last.text}; ${entry.text}`);
    else joined.push(entry);
  }
  return joined;
}

const holdsSteps = (block: Block): boolean =>
  block.kind === 'item'
    ? block.blocks.some(holdsSteps)
    : (block.kind === 'text' || block.kind === 'code') && (isScenario(block.text) || !!stepOf(block.text));

/** Given/When/Then groups that no title announces. */
const bareScenariosOf = (passage: Passage) =>
  itemsOf({ ...passage, blocks: passage.blocks.filter(holdsSteps) }).filter(isWholeScenario);

/** A list gives one criterion for each item. Prose, with the output that it shows, is one. */
function expectationsOf(passage: Passage): string[] {
  const { blocks } = passage;
  if (blocks.some(({ kind }) => kind === 'item')) return itemsOf(passage);
  const text = proseOf(blocks).replaceAll('\n\n', ' ');
  if (isPlaceholder(text) || UNANSWERED.test(text)) return [];
  return [blocks[0]?.kind === 'code' || !text.includes(' ') ? `Expected: ${text}` : text];
}

/** The best of: acceptance criteria and stories' scenarios; other scenarios; a bug's expected behaviour; a definition of done. */
function criteriaOf(passages: Passage[], expected: Passage[], isBug: boolean): Entry[] {
  const isFree = (passage: Passage) => !isListTopic(passage.topic) && passage.topic !== 'reproduction';
  const stated = passages.filter(
    (each) => each.topic === 'criteria' || (isFree(each) && liesUnder(each, TELLS_STORIES)),
  );
  const done = entriesOf(
    'criterion',
    passages.filter(({ topic }) => topic === 'done'),
  );
  const expectations = entriesOf('criterion', expected, expectationsOf).map((entry) => ({
    ...entry,
    text: shortened(entry.text),
  }));
  const choices = [
    entriesOf('criterion', stated, (each) => (each.topic === 'criteria' ? itemsOf(each) : bareScenariosOf(each))),
    isBug ? expectations : [],
    entriesOf('criterion', passages.filter(isFree), bareScenariosOf),
    done,
    expectations,
  ];
  return choices.find((entries) => entries.length > 0) ?? [];
}

function workOf(passages: Passage[], isBug: boolean): Entry[] {
  return passages.flatMap((passage) => {
    const commands = commandLinesOf(passage);
    if (commands.length > 0) return entriesOf('check', [passage], () => commands);
    const { open, closed } = checklistOf(passage, isBug);
    return [
      ...entriesOf('task', [passage], () => open.map((task) => shortened(task))),
      ...entriesOf('closed', [passage], () => Array(closed).fill('')),
    ];
  });
}

/** "All existing tests pass" among the requirements or constraints. */
const ownChecksOf = (passage: Passage) =>
  passage.topic === 'constraints' || liesUnder(passage, /\b(?:requirements|testing)\b/)
    ? passage.blocks.map((block) => flatten([block])).filter(namesOwnChecks)
    : [];

export function readDocument(text: string): Document {
  // What `gh issue view` prints to a pipe.
  const [header = '', issueTitle, fields = ''] = ISSUE_HEADER.exec(text.trimStart()) ?? [];
  const blocks = readBlocks(header ? `# ${issueTitle}\n\n${text.trimStart().slice(header.length)}` : text);
  const passages = readPassages(blocks);
  const about = (topic: Topic) => passages.filter((passage) => passage.topic === topic);
  const heading = blocks.find((block) => block.kind === 'heading')?.text ?? '';
  // It reviews another document, and asks for no work.
  if (/^specification quality checklist/i.test(heading))
    return { objective: '', objectiveRank: 0, entries: [], sections: [heading] };

  // A plan or a list of test cases says what to expect many times over.
  const ofWhole = (topic: Topic) => about(topic).filter((passage) => !liesUnder(passage, PART));
  const expected = ofWhole('expected').filter(({ subtitle }) => !subtitle).length > 2 ? [] : ofWhole('expected');
  const signs = [expected, ofWhole('symptom'), ofWhole('reproduction')].filter((found) => found.length > 0);
  const isBug =
    signs.length > 1 || /^labels:.*\bbug\b/im.test(fields) || /^\W*bug(?: report)?(?:\]|:|$)/i.test(heading);
  const title = titleOf(blocks);
  const objective = isBug || header ? objectiveOfIssue(passages, title, isBug) : objectiveOf(passages, title);
  const criteria = criteriaOf(passages, expected, isBug);
  const entries: Entry[] = [
    ...entriesOf('statement', objective.from ? [objective.from] : [], () => ['']),
    ...criteria,
    ...(criteria.length > 0 && !isBug ? [] : entriesOf('check', passages, ownChecksOf)),
    ...workOf(passages, isBug),
    ...entriesOf('constraint', about('constraints')),
    // As a bare constraint, the non-goal "Dark mode" would ask for the opposite of what it means.
    ...entriesOf('constraint', about('nonGoals'), (passage) =>
      itemsOf(passage).map((item) => (ALREADY_NEGATIVE.test(item) ? item : `Out of scope: ${item}`)),
    ),
    ...entriesOf('question', about('questions')),
    ...entriesOf('risk', about('risks')).map(
      (risk): Entry => (risk.text.endsWith('?') ? { ...risk, role: 'question' } : risk),
    ),
  ];
  const sections = new Set(
    passages.filter((passage) => passage.blocks.length > 0 && sectionsOf(passage).length > 0).map(sectionOf),
  );
  return { title, objective: objective.text, objectiveRank: objective.rank, entries, sections: [...sections] };
}
