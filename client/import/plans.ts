import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { MAX } from '../../shared/goal/limits.ts';
import { isObject, parseJson, readJsonFile } from '../../shared/project/json-file.ts';
import { distinct } from '../../shared/text.ts';
import { namesOwnChecks } from './checks.ts';
import type { Document, Entry } from './document.ts';
import type { SourceFile } from './files.ts';
import { shortened } from './shorten.ts';
import { type Plan, readPlan, type Story, textIn } from './stories.ts';
import type { Term } from './work.ts';

const OPENS_LIKE_JSON = /^\s*(?:\{\s*["}]|\[\s*[{\]])/;

/** The file's data, if it is JSON. */
export const jsonOf = ({ path, text }: SourceFile): unknown =>
  /\.json$/i.test(path) || OPENS_LIKE_JSON.test(text) ? parseJson(text, path, { handwritten: true }) : undefined;

/** Task Master keeps the tag in use beside its folder of tasks. */
export function planIn(file: SourceFile, data: unknown): Plan | undefined {
  const isTaskMasters = file.location && /\.taskmaster\/tasks$/.test(dirname(file.location));
  const state = isTaskMasters ? readJsonFile(join(dirname(file.location ?? ''), '../state.json')) : undefined;
  return readPlan(data, file.path, (isObject(state) && textIn(state, 'currenttag')) || undefined);
}

export const openStories = ({ stories }: Plan): Story[] => stories.filter(({ closedAs }) => !closedAs);

/** Every field of these stories and of the plan around them, in a form that reads better than JSON. */
export const textOfStories = ({ about }: Plan, stories: Story[]): string =>
  stringify({ ...about, to_do: stories.map(({ fields }) => fields) }, { lineWidth: 0, aliasDuplicateObjects: false });

const entry =
  (role: Entry['role'], section: string) =>
  (text: string): Entry => ({ role, text: shortened(text), section });

/** A test strategy says more than its command does, so it stays for the user to sign off. With neither, the description is the criterion. */
function criteriaOf({ criteria, testStrategy, description, title, steps }: Story, section: string): Entry[] {
  const stated = criteria.length > 0 ? criteria : testStrategy ? [] : [description || title];
  return [
    ...stated.map(entry('criterion', section)),
    ...(testStrategy ? [entry('manual', section)(testStrategy)] : []),
    ...steps.filter(namesOwnChecks).map(entry('check', section)),
  ];
}

export function documentOfStory(story: Story): Document {
  const { id, title, description, steps } = story;
  const section = `Story ${id}`;
  const objective = description && description !== title ? `${title.replace(/[.:]$/, '')}: ${description}` : title;
  const entries = [...criteriaOf(story, section), ...steps.map(entry('task', section))];
  return { objective, objectiveRank: 0, entries, sections: [section] };
}

/** All the open stories as one goal, with a task for each. */
export function documentOfPlan(plan: Plan): Document {
  const sectionOf = ({ id }: Story) => `Story ${id}`;
  const entries = plan.stories.flatMap((story) =>
    story.closedAs
      ? [entry('closed', sectionOf(story))('')]
      : [entry('task', sectionOf(story))(`${story.id}: ${story.title}`), ...criteriaOf(story, sectionOf(story))],
  );
  const objective = textIn(plan.about, 'description', 'goal', 'objective', 'title', 'name', 'project');
  return { objective, objectiveRank: 0, entries, sections: [] };
}

/** It leaves room for the user's own checks. */
const MAX_JOINED = MAX.criteria - 5;

/** A long plan has more criteria than a goal holds, so those of one story, or of a few, are signed off together. */
export function joinedByStory(criteria: Term[]): Term[] {
  const checks = criteria.filter(({ command }) => command);
  const manual = criteria.filter(({ command }) => !command);
  const stories = [...new Set(manual.map(({ section }) => section))].map((section) => {
    const lines = manual.filter((each) => each.section === section).map(({ text }) => text);
    return `${section}: ${lines.join('; ')}`;
  });
  const size = Math.ceil(stories.length / Math.max(1, MAX_JOINED - distinct([], checks, ({ text }) => text).length));
  const joined: Term[] = [];
  for (let start = 0; start < stories.length; start += size) {
    const texts = stories.slice(start, start + size).map((story) => shortened(story, Math.floor(MAX.item / size) - 1));
    joined.push({ role: 'criterion', section: '', text: texts.join(' ') });
  }
  return [...joined, ...checks];
}
