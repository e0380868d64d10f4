import { clip, oneLine, plural } from '../../shared/text.ts';
import type { Entry } from './document.ts';

const PHRASES: Record<Exclude<Entry['role'], 'manual'>, (count: number) => string> = {
  statement: () => 'the statement',
  check: (count) => plural(count, 'check'),
  criterion: (count) => `${count} manual ${count === 1 ? 'criterion' : 'criteria'}`,
  task: (count) => plural(count, 'task'),
  closed: (count) => `${count} left out as done or put off`,
  constraint: (count) => plural(count, 'constraint'),
  risk: (count) => plural(count, 'risk'),
  question: (count) => plural(count, 'open question'),
};

const shown = (section: string) => clip(oneLine(section), 70);

/** What was made of each section. Each entry of `used` has the role that it has in the goal. */
export function notesOn(sections: string[], used: Entry[]): string[] {
  const bySection = new Map(sections.map((section) => [section, [] as string[]]));
  for (const { section, role } of used)
    bySection
      .set(section, bySection.get(section) ?? [])
      .get(section)
      ?.push(role);
  const notes = [...bySection].flatMap(([section, roles]) => {
    const phrases = Object.entries(PHRASES).flatMap(([role, phrase]) => {
      const count = roles.filter((each) => each === role).length;
      return count > 0 ? [phrase(count)] : [];
    });
    return roles.length > 0 ? [`${shown(section)}: ${phrases.join(', ')}`] : [];
  });
  const others = sections.filter((section) => bySection.get(section)?.length === 0);
  return [...notes, ...(others.length > 0 ? [`Only passed on to the agent: ${others.map(shown).join('; ')}`] : [])];
}
