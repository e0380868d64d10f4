import { badInput, refused } from '../../shared/errors.ts';
import { isLive } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { clip, oneLine, showCommand } from '../../shared/text.ts';
import { call } from '../connection/client.ts';
import { readStatus } from '../connection/status.ts';
import { readImport } from '../import/read.ts';
import { withDistinctCriteria } from '../import/terms.ts';
import { afterApproval, approvalOf } from './begin.ts';
import { type Context, listFlag, type Run } from './command.ts';
import { listsWithFlags, type Terms, withFlags } from './terms.ts';

/** A merge adds to a goal's lists, and leaves its settings alone. */
const ONLY_FOR_A_NEW_GOAL =
  /^(?:max-.+|tests-may-change|setup|new-tests|may-fail|no-new-failures|reviewer.*|green-is-done)$/;
const TASKS_SHOWN = 20;

const list = (title: string, items: string[]) =>
  items.length > 0 ? [title, ...items.map((item) => `  - ${item}`)] : [];
const howItWasRead = (notes: string[]) => list('How it was read', notes.map(oneLine));

function preview(terms: Terms, notes: string[]): string {
  const { statement, criteria, tasks = [], constraints = [], risks = [], open_questions = [], sources = [] } = terms;
  const criterion = ({ description, verify_command }: Terms['criteria'][number]) =>
    `${oneLine(description)}${verify_command ? `\n    runs: ${showCommand(verify_command)}` : ''}`;
  const shownTasks = tasks
    .slice(0, TASKS_SHOWN)
    .map((task) => clip(oneLine(typeof task === 'string' ? task : task.description), 200));
  const otherTasks = tasks.length > TASKS_SHOWN ? [`and ${tasks.length - TASKS_SHOWN} more`] : [];
  return [
    `Statement: ${oneLine(statement)}`,
    ...list('Criteria', criteria.map(criterion)),
    ...list('Tasks', [...shownTasks, ...otherTasks]),
    ...list('Constraints', constraints.map(oneLine)),
    ...list('Risks', risks.map(oneLine)),
    ...list('Open questions', open_questions.map(oneLine)),
    ...list(
      'Sources',
      sources.map(({ path }) => oneLine(path)),
    ),
    ...howItWasRead(notes),
  ].join('\n');
}

/** The live goal that the import adds to. One that has ended makes way. */
async function goalToMergeInto({ connection, session, flags }: Context): Promise<Goal | undefined> {
  const { goal } = await readStatus(connection, session);
  if (!goal || !isLive(goal) || (session && !goal.session) || flags.replace) return undefined;
  if (goal.status !== 'active') {
    const carryOn = goal.status === 'paused' ? 'resume' : 'unblock';
    throw refused(
      `The goal is ${goal.status}, so nothing was imported. First \`goalctl ${carryOn}\` it, \`goalctl clear\` it, or add --replace.`,
    );
  }
  const setting = Object.keys(flags).find((name) => ONLY_FOR_A_NEW_GOAL.test(name));
  if (setting)
    throw badInput(
      `--${setting} is for a new goal, and this would be merged into the active one. Leave it out, or add --replace.`,
    );
  return goal;
}

export const importDocs: Run = async (context) => {
  const { connection, session, cwd, flags, args, io } = context;
  const target = flags['dry-run'] ? undefined : await goalToMergeInto(context);
  const { terms: read, notes } = await readImport(args[0] ?? '', {
    root: connection.paths.root,
    cwd,
    mayLeaveProject: !!io,
    readStdin: io?.readStdin,
    checks: listFlag(flags, 'check'),
    isMerged: !!target,
  });
  if (flags['dry-run']) {
    const shown = { ...read, ...listsWithFlags(flags, read) };
    return { text: preview(shown, notes), json: { ...shown, notes } };
  }

  const terms = withFlags(context, withDistinctCriteria(read, 'That'));
  const ask = target ? `Merge this into "${oneLine(target.statement)}"?` : 'Make this the goal?';
  const question = `${preview(terms, notes)}\n${ask}`;
  // Typing the path confirms the document, but not commands in it that the user has not seen.
  if (!io && !context.canAsk && !flags.yes && read.criteria.some(({ verify_command }) => verify_command)) {
    throw refused(`${question}\nIt runs the commands above. Add --yes to confirm.`);
  }
  await context.confirm(question);
  const params = { ...terms, ...approvalOf(context), session };
  const goal = target
    ? await call(connection, 'goal.merge', params)
    : await call(connection, 'goal.set', { ...params, replace: flags.replace === true });
  const outcome = await afterApproval(context, goal);
  const added = goal.criteria.filter(({ id }) => !target?.criteria.some((old) => old.id === id)).map(({ id }) => id);
  const lines = [
    ...(target ? [`Merged. New criteria: ${added.join(', ') || 'none'}.`] : []),
    ...(context.canAsk && !flags.yes ? [] : howItWasRead(notes)),
  ];
  return { ...outcome, text: [...lines, outcome.text].join('\n') };
};
