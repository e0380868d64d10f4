import { basename } from 'node:path';
import { badInput } from '../../shared/errors.ts';
import { MAX } from '../../shared/goal/limits.ts';
import { distinct } from '../../shared/text.ts';
import type { Suggestion } from '../discover/discover.ts';
import { briefOf } from './brief.ts';
import { namesOwnChecks } from './checks.ts';
import type { Entry, Source } from './document.ts';
import { mainSourceOf, objectiveOfSource } from './main-source.ts';
import { notesOn } from './notes.ts';
import { joinedByStory } from './plans.ts';
import { startOf } from './shorten.ts';
import { type ImportedCriterion, type Term, withCommands } from './work.ts';

const SOURCE_BRIEF = 160;

export interface ImportedTerms {
  statement: string;
  /** The whole text, or where to read it. */
  brief: string;
  /** Every criterion, repeats within a file included. How many a goal may have is for the caller to enforce. */
  criteria: ImportedCriterion[];
  tasks: string[];
  constraints: string[];
  risks: string[];
  open_questions: string[];
  sources: { path: string; brief: string }[];
}

export interface Imported {
  terms: ImportedTerms;
  /** What was made of each section. */
  notes: string[];
}

const criterionOf = ({ text, command }: Term): ImportedCriterion =>
  command ? { description: text, verify_command: command } : { description: text };

/** What one document adds to the goal, and the notes on it. */
function termsOfSource(source: Source, isMain: boolean, suggestions: () => Suggestion[]) {
  const all = withCommands(source.entries, suggestions).filter(({ role }) => role !== 'statement' || isMain);
  const isCriterion = ({ role }: Term) => role === 'criterion' || role === 'check';
  const stated = all.filter(isCriterion);
  const isTooLong = source.isPlan && distinct([], stated, ({ text }) => text).length > MAX.criteria;
  const criteria = isTooLong ? joinedByStory(stated) : stated;
  const others = all.filter((term) => !isCriterion(term));
  const counted = [...criteria, ...others].map((term) => (source.isPlan ? { ...term, section: 'Stories' } : term));
  const notes = notesOn(source.sections, counted);
  if (isTooLong) notes.push(`The stories' manual criteria are joined, since a goal holds ${MAX.criteria}`);
  return { criteria, others, notes };
}

function listOf(used: Entry[], role: Entry['role'], noun: string, name: string): string[] {
  const texts = used.filter((entry) => entry.role === role).map(({ text }) => text);
  // Each phase of a plan may end with the same task.
  const [items, max] = role === 'task' ? [texts, MAX.tasks] : [distinct([], texts, (text) => text), MAX.listItems];
  if (items.length <= max) return items;
  throw badInput(
    `${name} has ${items.length} ${noun}, and a goal holds at most ${max}. Shorten that list, or import a smaller part.`,
  );
}

/** The terms as the daemon takes them: no criterion twice, and no more than a goal holds. */
export function withDistinctCriteria(terms: ImportedTerms, name: string): ImportedTerms {
  const criteria = distinct([], terms.criteria, ({ description }) => description);
  if (criteria.length <= MAX.criteria) return { ...terms, criteria };
  const advice = 'Import a smaller part of it. `goalctl import --dry-run` lists them.';
  throw badInput(`${name} holds ${criteria.length} criteria, and a goal has at most ${MAX.criteria}. ${advice}`);
}

function requireShortItems({ entries, path }: Source): void {
  const long = entries.find(({ text }) => text.length > MAX.item)?.text;
  if (!long) return;
  throw badInput(
    `The item "${startOf(long, 60)}" in ${path} has ${long.length} characters, and the limit is ${MAX.item}. Split it into shorter items.`,
  );
}

/** Joins documents into the terms of one goal. `name` is what the user called them. */
export function termsOfSources(
  sources: Source[],
  name: string,
  suggestions: () => Suggestion[],
  isMerged = false,
): Imported {
  sources.forEach(requireShortItems);
  const main = mainSourceOf(sources);
  const criteria: Term[] = [];
  const used: Term[] = [];
  const notes: string[] = [];
  const shownParts = new Set(sources.map(({ path }) => basename(path))).size === sources.length ? 1 : 2;
  for (const source of sources) {
    const own = termsOfSource(source, source === main, suggestions);
    const fresh = new Set(distinct(criteria, own.criteria, ({ text }) => text).map(({ text }) => text));
    criteria.push(...own.criteria.filter(({ text }) => sources.length === 1 || fresh.has(text)));
    used.push(...own.others);
    notes.push(
      ...own.notes.map((note) =>
        sources.length > 1 ? `${source.path.split('/').slice(-shownParts).join('/')}: ${note}` : note,
      ),
    );
  }
  const unchecked = criteria.filter(({ text, command }) => !command && namesOwnChecks(text));
  for (const text of new Set(unchecked.map((each) => each.text))) {
    notes.push(`No command was found in the project for "${text}", so it is manual`);
  }
  const has = (role: Term['role']) => used.some((term) => term.role === role);
  if (has('closed') && !has('task')) notes.push('No task in it is open');
  const { brief, note } = briefOf(sources, isMerged);
  const terms = {
    statement: startOf(objectiveOfSource(main), MAX.statement),
    brief,
    criteria: criteria.map(criterionOf),
    tasks: listOf(used, 'task', 'open tasks', name),
    constraints: listOf(used, 'constraint', 'constraints', name),
    risks: listOf(used, 'risk', 'risks', name),
    open_questions: listOf(used, 'question', 'open questions', name),
    sources: sources.map(({ path, objective }) => ({
      path,
      brief: startOf(objective || basename(path), SOURCE_BRIEF),
    })),
  };
  return { terms, notes: [...notes, note] };
}
