import { basename, dirname, parse } from 'node:path';
import { badInput } from '../../shared/errors.ts';
import type { GoalTermsInput } from '../../shared/goal/terms.ts';
import { isObject } from '../../shared/project/json-file.ts';
import { readSourceFiles, type SourceFile } from './files.ts';
import { termsOfGoalFile } from './goal-file.ts';
import { documentOfStory, jsonOf, openStories, planIn, textOfStories } from './plans.ts';
import { type ImportOptions, isIssue, readFiles, suggestionsFor } from './read.ts';
import { shortened } from './shorten.ts';
import type { Plan, Story } from './stories.ts';
import { termsOfSources, withDistinctCriteria } from './terms.ts';

/** One piece of work that can be a goal of its own. */
export interface Ticket {
  /** Short, and unique in its list. */
  name: string;
  /** The names of the tickets that must be done first. They stand earlier in the list. */
  after: string[];
  /** Somebody else's words: a command in them runs only after approval. */
  terms: GoalTermsInput;
  /** What was made of each section. */
  notes: string[];
}

export type TicketOptions = Pick<ImportOptions, 'root' | 'cwd' | 'readStdin' | 'checks'>;

const MAX_NAME = 60;
const MAX_TICKETS = 200;

class TicketList {
  readonly tickets: Ticket[] = [];

  /** Gives the name that the ticket got. */
  add(ticket: Ticket): string {
    const wanted = shortened(ticket.name, MAX_NAME);
    let name = wanted;
    for (let count = 2; this.tickets.some((other) => other.name === name); count++) name = `${wanted} (${count})`;
    this.tickets.push({ ...ticket, name });
    return name;
  }
}

/** Where no story names what it depends on, each builds on the one before it, as Ralph works through them. */
function storiesBefore(story: Story, plan: Plan): { open: Story[]; notes: string[] } {
  const open = openStories(plan);
  if (plan.stories.every(({ dependsOn }) => !dependsOn))
    return { open: open.slice(0, open.indexOf(story)).slice(-1), notes: [] };
  const withId = (id: string) => plan.stories.find((other) => other.id.toLowerCase() === id.toLowerCase());
  // Task Master's "3.2" is a subtask of task 3.
  const found = (story.dependsOn ?? []).map((id) => ({ id, other: withId(id) ?? withId(id.replace(/\.\d+$/, '')) }));
  const neverDone = found.filter(({ other }) => !other || /^(?:cancel|deferred|skipped)/.test(other.closedAs ?? ''));
  return {
    open: open.filter((each) => each !== story && found.some(({ other }) => other === each)),
    notes: neverDone.map(
      ({ id, other }) => `It does not wait for ${id}, which is ${other?.closedAs ?? 'not in the file'}`,
    ),
  };
}

function addStories(list: TicketList, plan: Plan, file: SourceFile, options: ImportOptions): void {
  const suggestions = suggestionsFor(options);
  const names = new Map<Story, string>();
  const add = (story: Story, waiting: Story[]): string => {
    const known = names.get(story);
    if (known) return known;
    if (waiting.includes(story)) {
      const circle = [...waiting.slice(waiting.indexOf(story)), story].map(({ id }) => id).join(' → ');
      throw badInput(`In ${file.path}, these depend on each other: ${circle}. Remove one of the dependencies.`);
    }
    const before = storiesBefore(story, plan);
    const after = before.open.map((other) => add(other, [...waiting, story]));
    const name = `${story.id} ${story.title}`;
    const read = termsOfSources(
      [{ ...documentOfStory(story), ...file, text: textOfStories(plan, [story]) }],
      name,
      suggestions,
    );
    const notes = [...plan.remarks, ...before.notes, ...read.notes];
    const given = list.add({ name, after, terms: withDistinctCriteria(read.terms, name), notes });
    names.set(story, given);
    return given;
  };
  for (const story of openStories(plan)) add(story, []);
}

/** The folder of an OpenSpec change, or of a spec-kit or Kiro feature, describes one piece of work in several files. */
function groupsOf(files: SourceFile[]): Map<string, SourceFile[]> {
  const holds = (folder: string, names: RegExp) =>
    files.some(({ path }) => dirname(path) === folder && names.test(basename(path)));
  const folders = files
    .map(({ path }) => dirname(path))
    .filter(
      (folder) =>
        holds(folder, /^(?:proposal|spec|requirements)\.md$/i) && holds(folder, /^(?:tasks|plan|design)\.md$/i),
    );
  const groups = new Map<string, SourceFile[]>();
  for (const file of files) {
    const key = folders.find((folder) => file.path.startsWith(`${folder}/`)) ?? file.path;
    groups.set(key, [...(groups.get(key) ?? []), file]);
  }
  return groups;
}

/** One ticket for each file that `paths` name or hold, and for each open story of a plan. Nothing is saved or run. */
export async function readTickets(paths: string[], given: TicketOptions): Promise<Ticket[]> {
  const options = { ...given, mayLeaveProject: true };
  const files: SourceFile[] = [];
  for (const path of paths) files.push(...(await readSourceFiles(path, options, { withJson: true, max: MAX_TICKETS })));
  const list = new TicketList();
  for (const [path, group] of groupsOf(
    files.filter((file, at) => files.findIndex((other) => other.path === file.path) === at),
  )) {
    const file = group.find((each) => each.path === path);
    const data = file && jsonOf(file);
    const name = !file ? basename(path) : file.location ? parse(path).name : 'stdin';
    const plan = file && !isIssue(data) && !(isObject(data) && 'statement' in data) ? planIn(file, data) : undefined;
    if (isObject(data) && 'statement' in data) {
      list.add({ name, after: [], terms: termsOfGoalFile(data, path) as GoalTermsInput, notes: [] });
    } else if (file && plan) addStories(list, plan, file, options);
    else {
      const read = await readFiles(file ? group : group.filter((each) => !/\.json$/i.test(each.path)), path, options);
      list.add({ name, after: [], terms: withDistinctCriteria(read.terms, path), notes: read.notes });
    }
  }
  return list.tickets;
}
