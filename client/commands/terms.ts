import { resolve } from 'node:path';
import { badInput } from '../../shared/errors.ts';
import { MAX } from '../../shared/goal/limits.ts';
import { duration, type GoalTermsInput, goalTerms, parseInput } from '../../shared/goal/terms.ts';
import { decodeText } from '../../shared/project/decode.ts';
import { parseJson, readTextFile } from '../../shared/project/json-file.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { termsOfGoalFile } from '../import/goal-file.ts';
import { withChecks } from './check-flags.ts';
import { type Context, type Flags, listFlag, textFlag } from './command.ts';

export type Terms = GoalTermsInput & Required<Pick<GoalTermsInput, 'criteria'>>;

function readNamed({ cwd, io }: Context, path: string): string {
  const text = path === '-' && io ? decodeText(io.readStdin()) : readTextFile(resolve(cwd, path));
  if (text === undefined) throw badInput(`There is no file ${path}. Check the path.`);
  return text;
}

function readGoalFile(context: Context, path: string): Partial<GoalTermsInput> {
  const source = path === '-' ? 'The goal on stdin' : path;
  return termsOfGoalFile(parseJson(readNamed(context, path), source, { handwritten: true }), source, context.args[0]);
}

export function wholeNumberFlag({ flags }: Context, name: string): number | undefined {
  const text = textFlag(flags, name);
  if (text === undefined) return undefined;
  if (!/^[1-9]\d*([,_]\d{3})*$/.test(text)) throw badInput(`--${name} takes a whole number above zero, such as 50.`);
  return Number(text.replace(/[,_]/g, ''));
}

function durationFlag({ flags }: Context, name: string): string | undefined {
  const text = textFlag(flags, name);
  if (text !== undefined) parseInput(duration, text, `--${name}: `);
  return text;
}

function reviewerOf({ flags }: Context, file: Partial<GoalTermsInput>) {
  const given = { reviewer: textFlag(flags, 'reviewer'), reviewer_command: textFlag(flags, 'reviewer-command') };
  return (given.reviewer ?? given.reviewer_command) === undefined
    ? { reviewer: file.reviewer, reviewer_command: file.reviewer_command }
    : given;
}

/** What is typed in a host may be a whole page. Its start becomes the statement, and all of it the brief. */
function shortened(objective: string): { statement: string; brief?: string } {
  if (objective.length <= MAX.statement) return { statement: objective };
  return {
    statement: clip(oneLine(/^[\s\S]{20,}?([.!?]\s|\n)/.exec(objective)?.[0] ?? objective), 200),
    brief: objective,
  };
}

/** The goal that a command line describes. Flags add to, or override, what `--file` says. */
export function termsOf(context: Context): Terms {
  const { flags, args, io } = context;
  const [filePath, briefPath] = [textFlag(flags, 'file'), textFlag(flags, 'brief')];
  const file = filePath ? readGoalFile(context, filePath) : {};
  const said = args[0] ?? file.statement ?? '';
  const { statement, brief = file.brief } = io ? { statement: said, brief: undefined } : shortened(said);
  return withFlags(context, {
    ...file,
    statement,
    brief: briefPath ? readNamed(context, briefPath).replaceAll('\r\n', '\n') : brief,
  });
}

export const listsWithFlags = (flags: Flags, file: GoalTermsInput) => ({
  criteria: [
    ...withChecks(file.criteria ?? [], flags),
    ...listFlag(flags, 'manual').map((description) => ({ description })),
  ],
  tasks: [...(file.tasks ?? []), ...listFlag(flags, 'task')],
  constraints: [...(file.constraints ?? []), ...listFlag(flags, 'constraint')],
});

/** A file's terms, with what the flags add or override. */
export function withFlags(context: Context, file: GoalTermsInput): Terms {
  const { flags } = context;
  durationFlag(context, 'timeout');
  const terms: Terms = {
    ...file,
    ...listsWithFlags(flags, file),
    tests_may_change: [...(file.tests_may_change ?? []), ...listFlag(flags, 'tests-may-change')],
    limits: {
      stops: wholeNumberFlag(context, 'max-stops') ?? file.limits?.stops,
      time: durationFlag(context, 'max-time') ?? file.limits?.time,
      tokens: wholeNumberFlag(context, 'max-tokens') ?? file.limits?.tokens,
    },
    may_fail: [...(file.may_fail ?? []), ...listFlag(flags, 'may-fail')],
    no_new_failures: flags['no-new-failures'] === true || file.no_new_failures,
    new_tests: flags['new-tests'] === true || file.new_tests,
    setup: textFlag(flags, 'setup') ?? file.setup,
    ...reviewerOf(context, file),
    green_is_done: flags['green-is-done'] === true || (file.green_is_done ?? false),
  };
  // Before any daemon is started for it.
  parseInput(goalTerms, terms);
  return terms;
}
