import { existsSync } from 'node:fs';
import { refused } from '../../shared/errors.ts';
import { APPROVAL_WARNING, describeSetup } from '../../shared/goal/describe.ts';
import { environmentRemarks } from '../../shared/goal/environment-text.ts';
import { unknownTestWarnings } from '../../shared/goal/excuses.ts';
import { checksOf, isLive, isManual, isStatement } from '../../shared/goal/queries.ts';
import { hasReviewer } from '../../shared/goal/reviewer.ts';
import { describeReviewer } from '../../shared/goal/reviewer-text.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import type { Status } from '../../shared/rpc/methods.ts';
import { oneLine } from '../../shared/text.ts';
import { criteriaLines, failureLines } from '../terminal/criteria-view.ts';
import { headline } from '../terminal/status-view.ts';
import { cannotAsk } from './cannot-ask.ts';
import { type Context, listFlag, type Outcome } from './command.ts';
import { handOver } from './hand-over.ts';
import { awaitFirstRound } from './progress.ts';
import { withWholeGoalAsked } from './whole-goal.ts';

export const approvalOf = ({ flags, connection }: Context) => ({
  allow: flags.allow === true,
  env: connection.env,
  pass_env: listFlag(flags, 'pass-env'),
});

/** Whether a live goal of the same scope is to be replaced. Where nobody can be asked, that takes a flag. */
export async function confirmReplacing(context: Context, { goal }: Status, scope: string | null): Promise<boolean> {
  const { flags, canAsk } = context;
  if (!goal || !isLive(goal) || goal.session !== scope || flags.replace) return flags.replace === true;
  const live = `A goal is already ${goal.status}: "${oneLine(goal.statement)}".`;
  const advice = `${live} Add --replace to put the new one in its place.`;
  if (!canAsk && !flags.yes) {
    if (!context.io) throw refused(advice);
    await cannotAsk(context.connection, 'set', advice);
  }
  await context.confirm(`${live} Replace it?`);
  return true;
}

function remarks(goal: Goal, status: Status, { program }: Context): string[] {
  const checks = checksOf(goal);
  const isGreen = goal.criteria.some(isStatement) && checks.length > 0 && checks.every(({ result }) => result);
  const manual = goal.criteria.filter(isManual).map(({ id }) => id);
  const found = unknownTestWarnings(goal);
  if (isGreen) {
    found.push(
      'Every check passes already, so the checks cannot show that the work was done. Add --new-tests to have a new test show it, or --green-is-done if passing checks are all that you ask.',
    );
  }
  for (const { id, start } of checksOf(goal).filter(
    (check) => check.start.state === 'unknown' && check.start.missing,
  )) {
    const next = 'Install it before the agent starts. goald will then judge the start again.';
    found.push(
      `${id} could not start without ${oneLine(start.missing ?? '')}, so whether it fails is unknown. ${next}`,
    );
  }
  if (manual.length > 0) {
    const instead = `The agent claims it, and you sign it off with \`${program} accept\`.`;
    found.push(`Warning: no check verifies ${manual.join(', ')}. ${instead}`);
  }
  if (status.evaluating) found.push(`The first round is still running. \`${program} status\` shows it.`);
  return [...found, ...environmentRemarks({ ...goal.environment, missing: [] }), ...status.problems];
}

/** A check that fails with no figures may be mistyped or unable to run, which is best seen before the agent starts. */
export function unexplainedFailures(goal: Goal, { io, paint }: Context): string[] {
  if (!io) return [];
  const criteria = goal.criteria.filter(({ result }) => result && Object.keys(result.figures).length === 0);
  const lines = failureLines({ ...goal, criteria }, paint);
  return lines.length > 0 ? [...lines, ''] : [];
}

function protection(goal: Goal, { paint }: Context): string[] {
  const count = goal.weakening.protected_files;
  if (count === null || checksOf(goal).length === 0) return [];
  const advice = count === 0 ? ' If the project has tests, name them under `protect` in .goald/config.json.' : '';
  return [paint('dim', `Protects ${count} test ${count === 1 ? 'file' : 'files'}.${advice}`)];
}

function nextStep({ io, connection }: Context, { sessions }: Status): string {
  if (!io) return 'Next: `/goal start`, or just say what to do first.';
  if (sessions.some(({ role, ended }) => role === 'worker' && !ended)) {
    return 'Next: the session that works on it is held until it is met.';
  }
  const start = 'start your agent here and tell it to work on the goal.';
  return existsSync(connection.paths.setup)
    ? `Next: ${start}`
    : `Next: run \`goalctl init\` to connect your agent, then ${start}`;
}

/** What follows every approval: the first round's results, and the next step. */
export async function afterApproval(context: Context, approved: Goal, starts = context.flags.start): Promise<Outcome> {
  const { paint } = context;
  const status = await awaitFirstRound({ ...context, session: approved.session ?? undefined });
  const goal = await withWholeGoalAsked(context, status.goal?.id === approved.id ? status.goal : approved);
  const isActive = goal.status === 'active';
  const prompt = await handOver(context, starts && isActive);
  const lines = [
    headline(goal, paint),
    ...criteriaLines(goal, status, paint),
    ...describeSetup(goal),
    ...(hasReviewer(goal) ? [describeReviewer(goal)] : []),
    ...unexplainedFailures(goal, context),
    ...(isActive ? remarks(goal, status, context).map((remark) => paint('yellow', remark)) : []),
    ...protection(goal, context),
    ...(checksOf(goal).some(({ verify_command }) => verify_command) ? [paint('dim', APPROVAL_WARNING)] : []),
    ...(isActive && !prompt ? [nextStep(context, status)] : []),
  ];
  return { text: lines.join('\n'), json: goal, prompt };
}
