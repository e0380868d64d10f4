import { requireMove } from '../../shared/goal/moves.ts';
import { isLive, isWorker } from '../../shared/goal/queries.ts';
import { isConcern } from '../../shared/goal/reviewer.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { headingOfFindings } from '../../shared/goal/shortcuts.ts';
import { oneLine, plain } from '../../shared/text.ts';
import { call } from '../connection/client.ts';
import { readStatus } from '../connection/status.ts';
import { whileOfferingReviews } from '../reviewer/offer.ts';
import { criteriaLines, newTestLines } from '../terminal/criteria-view.ts';
import type { Paint } from '../terminal/paint.ts';
import { headline, nextStep } from '../terminal/status-view.ts';
import type { Context, Outcome, Run } from './command.ts';
import { handOver } from './hand-over.ts';
import { patienceOf } from './progress.ts';
import { awaitingRunsAdvice } from './runs/awaiting.ts';

function paintDiff(diff: string, paint: Paint): string {
  const styles = { '+': 'green', '-': 'red', '@': 'cyan' } as const;
  return plain(diff).replace(/^[-+@].*/gm, (line) => paint(styles[line[0] as keyof typeof styles], line));
}

function newTestsText(goal: Goal, paint: Paint): string[] {
  const lines = newTestLines(goal);
  return lines.length > 0 ? [[paint('bold', 'New tests'), ...lines].join('\n  ')] : [];
}

function workText(goal: Goal, diff: string | undefined, paint: Paint): string {
  if (!isLive(goal)) return 'The goal has ended, and its starting tree is no longer kept. `git diff` shows the work.';
  if (diff === undefined) return "This goal's starting tree was not saved. `git diff` shows the work.";
  return diff ? `${paint('bold', 'The work')}\n${paintDiff(diff.trimEnd(), paint)}` : 'The work has changed no file.';
}

export const review: Run = async ({ connection, session, flags, paint, program }) => {
  const goal = requireMove((await readStatus(connection, session)).goal, 'review');
  const found = await call(connection, 'goal.review', { session, work_diff: flags.diff === true });
  const { findings, diff, reason, claims } = found;
  const tests = [
    paint(
      'bold',
      findings.every(isConcern) ? "The reviewer's concerns (tests)" : `${headingOfFindings(findings)} (tests)`,
    ),
    ...findings.map(
      ({ path, detail, line }) => `  ${oneLine(path)}: ${oneLine(detail)}${line ? ` (line ${line})` : ''}`,
    ),
    `  The agent's reason: ${reason ? oneLine(reason) : 'none given'}`,
    ...(diff ? ['', paintDiff(diff.trimEnd(), paint)] : []),
  ];
  const parts = [
    ...(findings.length > 0 ? [tests.join('\n')] : []),
    ...(claims.length > 0 ? newTestsText(goal, paint) : []),
    ...claims.map(
      ({ id, description, claim }) =>
        `${paint('bold', `${oneLine(description)} (${id})`)}\n  Evidence: ${plain(claim?.evidence ?? '')}`,
    ),
  ];
  const choices =
    `Take it all with \`${program} accept\`, or one with \`${program} accept ID\`. ` +
    `Send the agent back with \`${program} reject ID REASON\`.`;
  const work = flags.diff ? [workText(goal, found.work_diff, paint)] : [];
  const hint = flags.diff ? '' : ` \`${program} review --diff\` shows all of the work.`;
  const runs = isLive(goal) ? undefined : awaitingRunsAdvice(connection);
  const text = parts.length > 0 ? [...work, ...parts, choices + hint] : [...work, runs ?? 'Nothing awaits review.'];
  return { text: text.join('\n\n'), json: found };
};

/** Typed in the worker's own session, a verdict that leaves work to do also resumes it. */
async function afterVerdict(context: Context, verdict: string): Promise<Outcome> {
  const { connection, session, paint, program } = context;
  const status = await readStatus(connection, session);
  const goal = requireMove(status.goal, 'review');
  const resumes = goal.status === 'active' && !status.evaluating && isWorker(goal, connection.caller.session ?? '');
  const prompt = await handOver(context, resumes);
  const advice =
    nextStep(status, program) ?? (resumes || goal.status !== 'active' ? '' : 'The agent is told at its next step.');
  const lines = [verdict, headline(goal, paint), ...criteriaLines(goal, status, paint), advice];
  return { text: lines.filter(Boolean).join('\n'), json: goal, prompt };
}

export const accept: Run = async (context) => {
  const { connection, session, args } = context;
  const goal = requireMove((await readStatus(connection, session)).goal, 'sign off');
  await whileOfferingReviews(context, goal, () =>
    call(connection, 'goal.accept', { session, id: args[0], wait_ms: patienceOf(context) }),
  );
  return afterVerdict(context, 'Accepted.');
};

export const reject: Run = async (context) => {
  const { connection, session, args } = context;
  const [id = '', reason = ''] = args;
  requireMove((await readStatus(connection, session)).goal, 'send back');
  await call(connection, 'goal.reject', { session, id, reason });
  return afterVerdict(context, 'Rejected.');
};
