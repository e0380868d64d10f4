import { basename } from 'node:path';
import type { Source } from './document.ts';
import { STATEMENT_TOPICS } from './topics.ts';

/** In a folder, the statement comes from the document most like a PRD. */
function weightOf({ path, objective, objectiveRank, entries }: Source): number {
  const isNamedSo = /(?:^|[^a-z])(?:prd|spec|requirements)(?:[^a-z]|$)/i.test(basename(path));
  const name = /^proposal\b/i.test(basename(path)) ? 40 : isNamedSo ? 20 : 0;
  return objective ? 10 + name + (entries.some(({ role }) => role === 'criterion') ? 10 : 0) - objectiveRank : 0;
}

export const mainSourceOf = (sources: Source[]): Source =>
  sources.reduce((best, source) => (weightOf(source) > weightOf(best) ? source : best));

/** A plan whose title is all that it says of its purpose is there to be finished. */
export function objectiveOfSource({
  title: ownTitle,
  objective,
  objectiveRank,
  path,
  entries,
  location,
}: Source): string {
  const name = location ? path : 'the brief';
  const isChecklist = entries.some(({ role }) => role === 'task') && !entries.some(({ role }) => role === 'criterion');
  // An OpenSpec change is named only by its folder.
  const change = /\/changes\/(?:archive\/[\d-]+)?([^/]+)\/proposal\.md$/.exec(location ?? '')?.[1];
  const title = ownTitle || change?.replace(/[-_]/g, ' ').replace(/^./, (letter) => letter.toUpperCase());
  if (/^proposal\.md$/i.test(basename(path)) && title && !objective.startsWith(title)) {
    return [title, objective].filter(Boolean).join(': ');
  }
  const finish = `Finish the open tasks in ${name}`;
  if (!objective) return entries.some(({ role }) => role === 'task') ? finish : `Do what ${name} asks`;
  return isChecklist && objectiveRank === STATEMENT_TOPICS.length ? `${finish}: ${objective}` : objective;
}
