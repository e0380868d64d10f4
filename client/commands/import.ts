import { badInput, refused } from '../../shared/errors.ts';
import { MAX } from '../../shared/goal/limits.ts';
import { distinct, oneLine, showCommand } from '../../shared/text.ts';
import { call } from '../connection/client.ts';
import { readStatus } from '../connection/status.ts';
import { type Imported, readImport } from '../import/read.ts';
import { afterApproval, approvalOf } from './begin.ts';
import type { Run } from './command.ts';

const CARRY_ON = { paused: '`goalctl resume` it, ', blocked: '`goalctl unblock` it, ', achieved: '', abandoned: '' };

function preview({ statement, criteria, constraints, risks, open_questions, sources }: Imported): string {
  const list = (title: string, items: string[]) =>
    items.length > 0 ? [title, ...items.map((item) => `  - ${item}`)] : [];
  const criterion = ({ description, verify_command }: Imported['criteria'][number]) =>
    `${oneLine(description)}${verify_command ? `\n    runs: ${showCommand(verify_command)}` : ''}`;
  return [
    `Statement: ${oneLine(statement)}`,
    ...list('Criteria', criteria.map(criterion)),
    ...list('Constraints', constraints.map(oneLine)),
    ...list('Risks', risks.map(oneLine)),
    ...list('Open questions', open_questions.map(oneLine)),
    ...list(
      'Sources',
      sources.map(({ path }) => oneLine(path)),
    ),
  ].join('\n');
}

export const importDocs: Run = async (context) => {
  const { connection, session, cwd, flags, args, io } = context;
  const read = await readImport(args[0] ?? '', { root: connection.paths.root, cwd });
  if (flags['dry-run']) return { text: preview(read), json: read };

  const terms = { ...read, criteria: distinct([], read.criteria, ({ description }) => description) };
  if (terms.criteria.length > MAX.criteria) {
    const advice = 'Import a smaller part of it. `goalctl import --dry-run` lists them.';
    throw badInput(`That holds ${terms.criteria.length} criteria, and a goal has at most ${MAX.criteria}. ${advice}`);
  }
  const { goal } = await readStatus(connection, session);
  const target = goal && (!session || goal.session) && !flags.replace ? goal : undefined;
  if (target && target.status !== 'active') {
    const carryOn = CARRY_ON[target.status];
    throw refused(
      `The goal is ${target.status}, so nothing was imported. First ${carryOn}\`goalctl clear\` it, or add --replace.`,
    );
  }
  const ask = target ? `Merge this into "${oneLine(target.statement)}"?` : 'Make this the goal?';
  const question = `${preview(terms)}\n${ask}`;
  // Typing the path confirms the document, but not commands in it that the user has not seen.
  if (!io && !context.canAsk && !flags.yes && terms.criteria.some(({ verify_command }) => verify_command)) {
    throw refused(`${question}\nIt runs the commands above. Add --yes to confirm.`);
  }
  await context.confirm(question);
  const params = { ...terms, ...approvalOf(context), session };
  if (!target) {
    const replace = flags.replace === true;
    return afterApproval(context, await call(connection, 'goal.set', { ...params, replace, green_is_done: false }));
  }
  const merged = await call(connection, 'goal.merge', params);
  const added = merged.criteria.filter(({ id }) => !target.criteria.some((old) => old.id === id)).map(({ id }) => id);
  const outcome = await afterApproval(context, merged);
  return { ...outcome, text: `Merged. New criteria: ${added.join(', ') || 'none'}.\n${outcome.text}` };
};
