import { badInput } from '../../shared/errors.ts';
import { isObject } from '../../shared/project/json-file.ts';
import { oneLine } from '../../shared/text.ts';

type Fields = Record<string, unknown>;

/** A story of Ralph's prd.json, or a task of Task Master's tasks.json. */
export interface Story {
  id: string;
  title: string;
  description: string;
  /** The status that closes it, if it has one. */
  closedAs?: string;
  criteria: string[];
  testStrategy?: string;
  /** Its steps, or its open subtasks. */
  steps: string[];
  /** Undefined where the file does not say. */
  dependsOn?: string[];
  /** As it was written. */
  fields: Fields;
}

export interface Plan {
  /** In the order in which they are to be done. */
  stories: Story[];
  /** The file's other fields. */
  about: Fields;
  remarks: string[];
}

const LISTS = ['userstories', 'stories', 'tasks', 'features', 'phases', 'epics', 'items'];
const CLOSED = /^(?:done|completed?|passed|passing|closed|finished|cancell?ed|deferred|skipped)$/i;

const plainKey = (key: string) => key.toLowerCase().replace(/[^a-z]/g, '');
const keyOf = (fields: Fields, names: string[]) =>
  names.map((name) => Object.keys(fields).find((key) => plainKey(key) === name && fields[key] !== null)).find(Boolean);

/** The first of these fields, however its name is cased or joined. */
function fieldOf(fields: Fields, ...names: string[]): unknown {
  const key = keyOf(fields, names);
  return key && fields[key];
}

export const textIn = (fields: Fields, ...names: string[]): string =>
  names
    .map((name) => fieldOf(fields, name))
    .map((value) => (typeof value === 'string' || typeof value === 'number' ? oneLine(String(value)) : ''))
    .find(Boolean) ?? '';

function closedAs(fields: Fields): string | undefined {
  const status = textIn(fields, 'status');
  if (CLOSED.test(status)) return status.toLowerCase();
  return /^(?:true|yes|1)$/i.test(String(fieldOf(fields, 'passes', 'passed', 'complete', 'completed', 'done')))
    ? 'done'
    : undefined;
}

/** A list of texts, of objects that hold one, or one text with a line for each. */
function linesOf(value: unknown): string[] {
  const items =
    typeof value === 'string' ? value.split('\n').map((line) => line.replace(/^\s*[-*] /, '')) : [value].flat();
  const textOf = (item: Fields) =>
    textIn(item, 'title', 'description', 'text', 'criterion', 'name') || JSON.stringify(item);
  return items.map((item) => (isObject(item) ? textOf(item) : oneLine(String(item ?? '')))).filter(Boolean);
}

const listKeyOf = (fields: Fields) =>
  LISTS.map((name) => keyOf(fields, [name])).find(
    (key) => key && Array.isArray(fields[key]) && fields[key].every(isObject),
  );

/** A phase or an epic stands for the stories that it holds. */
function leavesOf(list: Fields[]): Fields[] {
  return list.flatMap((fields) => {
    const key = keyOf(fields, ['acceptancecriteria']) ? undefined : listKeyOf(fields);
    const inner = key ? (fields[key] as Fields[]) : [];
    const { [key ?? '']: _inner, ...part_of } = fields;
    const status = closedAs(fields);
    return inner.length > 0
      ? leavesOf(inner).map((leaf) => ({ part_of, ...leaf, ...(status && { status }) }))
      : [fields];
  });
}

function storyOf(fields: Fields, index: number): Story {
  const description = textIn(fields, 'description', 'story', 'userstory');
  const subtasks = [fieldOf(fields, 'subtasks') ?? []].flat().filter((each) => !(isObject(each) && closedAs(each)));
  const dependsOn = fieldOf(fields, 'dependson', 'dependencies', 'blockedby');
  return {
    id: textIn(fields, 'id') || String(index + 1),
    title: textIn(fields, 'title', 'name', 'feature', 'task') || description,
    description,
    closedAs: closedAs(fields),
    criteria: linesOf(fieldOf(fields, 'acceptancecriteria', 'acceptance', 'criteria')),
    testStrategy: textIn(fields, 'teststrategy') || undefined,
    steps: [...linesOf(fieldOf(fields, 'steps')), ...linesOf(subtasks)],
    dependsOn: dependsOn === undefined ? undefined : linesOf(dependsOn).flatMap((ids) => ids.split(/\s*,\s*/)),
    fields,
  };
}

function planOf(list: Fields[], about: Fields, name: string): Plan | undefined {
  const all = leavesOf(list).map(storyOf);
  if (all.length > 0 && all.every(({ title }) => !title)) return undefined;
  const untitled = all.find(({ title, criteria, steps }) => !title && criteria.length + steps.length > 0);
  if (untitled) throw badInput(`Story ${untitled.id} in ${name} has no title or description. Give it one.`);
  const stories = all.filter(({ title }) => title);
  const priorityOf = ({ fields }: Story) => Number(textIn(fields, 'priority') || Number.NaN);
  if (stories.every((story) => Number.isFinite(priorityOf(story))))
    stories.sort((a, b) => priorityOf(a) - priorityOf(b));
  const empty = all.length - stories.length;
  return { stories, about, remarks: empty > 0 ? [`Left out, with no title or description: ${empty}`] : [] };
}

/** The plan in parsed JSON, if it is one. Task Master keeps one for each tag, and `tag` is the one in use. */
export function readPlan(data: unknown, name: string, tag = 'master'): Plan | undefined {
  if (Array.isArray(data)) return data.every(isObject) ? planOf(data, {}, name) : undefined;
  if (!isObject(data)) return undefined;
  const key = listKeyOf(data);
  if (key) {
    const { [key]: list, ...about } = data;
    return planOf(list as Fields[], about, name);
  }
  const tags = Object.keys(data).filter((each) => isObject(data[each]) && listKeyOf(data[each]));
  const chosen = tags.includes(tag) ? tag : tags[0];
  const plan = chosen === undefined ? undefined : readPlan(data[chosen], name);
  const others = tags.filter((each) => each !== chosen);
  if (others.length > 0) plan?.remarks.push(`Read the tag "${chosen}", and not: ${others.join(', ')}`);
  return plan;
}
