import { badInput } from '../../shared/errors.ts';
import { MAX } from '../../shared/goal/limits.ts';
import type { SourceFile } from './files.ts';

/** The whole text, or else where to read it, with a note that says which. */
export function briefOf(files: SourceFile[], isMerged: boolean): { brief: string; note: string } {
  const paths = files.flatMap(({ location }) => location ?? []);
  const canBeRead = paths.length === files.length;
  const whole = files
    .map(({ path, text }) => `${files.length > 1 ? `--- ${path} ---\n` : ''}${text.replace(/\r\n?/g, '\n').trim()}`)
    .join('\n\n');
  // A goal that takes in one edition of a file after another must not keep them all.
  if (whole.length <= MAX.brief && !(isMerged && canBeRead)) {
    return { brief: whole, note: 'The agent gets the whole text as the brief' };
  }
  if (!canBeRead) {
    const advice = 'Save it as a file and import that: the agent is then told to read it.';
    throw badInput(`The text has ${whole.length} characters, and a brief holds ${MAX.brief}. ${advice}`);
  }
  return {
    brief: `Before you start, read all of ${paths.join(' and ')}. The goal is only a summary of it.`,
    note: 'The brief tells the agent to read the whole text',
  };
}
