import { badInput, refused } from '../../../shared/errors.ts';
import { Git } from '../../../shared/git-command.ts';
import { requireMove } from '../../../shared/goal/moves.ts';
import { isLive, isWorker } from '../../../shared/goal/queries.ts';
import { HELD_BY_SESSION } from '../../../shared/goal/run-queries.ts';
import { readSettings } from '../../../shared/project/config.ts';
import type { Status } from '../../../shared/rpc/methods.ts';
import { DEFAULT_TIME_MS } from '../../../shared/runs/run.ts';
import { plain, plural } from '../../../shared/text.ts';
import { call } from '../../connection/client.ts';
import { readStatus } from '../../connection/status.ts';
import { callRunner, startRunnerEarly } from '../../runner/connection.ts';
import { approvalOf, confirmReplacing } from '../begin.ts';
import { type Context, type Run, textFlag } from '../command.ts';
import { terms as termFlags } from '../goal-commands.ts';
import { chooseAgent } from './agent.ts';
import { describeBatch } from './approval.ts';
import { describeFailingBase } from './base-check.ts';
import { followOrDetach } from './follow.ts';
import { idOfStatement } from './ids.ts';
import { limitsOf } from './limits.ts';
import { placeOfUser } from './place.ts';
import { type Batch, type Draft, planRuns } from './plan.ts';
import { baseOf, remoteForPullRequests, standInIdentity } from './repository.ts';
import { offerChecks, type Wish, wishesOf } from './wishes.ts';

function requireFreeCheckout({ flags }: Context, { goal, sessions }: Status, wishes: Wish[]): void {
  const clash = ['base', 'after', 'in-order'].find((name) => name in flags);
  if (clash) throw badInput(`--${clash} needs a worktree, and this run works in place. Leave one of them out.`);
  if (wishes.length > 1)
    throw badInput(`--here takes one ticket, and that is ${wishes.length}. Leave it out, and each gets a worktree.`);
  if (!goal || !isLive(goal)) return;
  if (goal.run) throw refused(`The run ${goal.run.id} is using this checkout. See \`goalctl runs\`.`);
  if (sessions.some(({ id, heard, ended }) => heard && !ended && isWorker(goal, id))) {
    throw refused(HELD_BY_SESSION);
  }
}

function ownGoalDraft({ flags }: Context, { goal: present }: Status): Draft {
  const given = Object.keys(termFlags).find((name) => name in flags);
  if (given) throw badInput(`--${given} needs a statement or a ticket: goalctl run "STATEMENT" --check "COMMAND"`);
  if (!present)
    throw badInput('Say what to work on: goalctl run "STATEMENT" --check "COMMAND", or give the paths of tickets.');
  const goal = requireMove(present, 'work on');
  const limits = { ...goal.limits, time_ms: goal.limits.time_ms ?? DEFAULT_TIME_MS };
  return { name: idOfStatement(goal.statement), ticket: null, after: [], notes: [], goal: { ...goal, limits } };
}

/** Has the project's daemon hold each wish to the rules of `set`. */
async function draftsOf(context: Context, wishes: Wish[], is_on_host: boolean): Promise<Draft[]> {
  const { connection } = context;
  const allow = (await offerChecks(context, wishes)) || approvalOf(context).allow;
  const time = readSettings(connection.paths).limits.time_ms ?? DEFAULT_TIME_MS;
  const drafts: Draft[] = [];
  for (const { terms, ...wish } of wishes) {
    const params = {
      ...terms,
      limits: { ...terms.limits, time: terms.limits?.time ?? time },
      ...approvalOf(context),
      allow,
      is_on_host,
    };
    const goal = await call(connection, 'run.preview', params, { repeatable: true }).catch((error) => {
      throw Object.assign(error, { message: wish.ticket ? `${wish.ticket}: ${error.message}` : error.message });
    });
    drafts.push({ ...wish, goal });
  }
  return drafts;
}

/** With --yes nobody is asked, and what was approved is still shown. */
async function ask({ confirm, flags, io }: Context, text: string, question: string): Promise<void> {
  if (flags.yes) (flags.json ? io?.err : io?.out)?.(`${plain(text)}\n`);
  await confirm(`${text}\n${question}`);
}

export const start: Run = async (given) => {
  const { args, flags } = given;
  const { queue } = await placeOfUser(given);
  limitsOf(flags);
  const { root } = given.connection.paths;
  const git = new Git(root, given.connection.env);
  const isOwnGoal = args.length === 0 && !flags.file;
  const isInPlace = isOwnGoal || flags.here === true;
  const [base, standIn, status] = await Promise.all([
    baseOf(git, textFlag(flags, 'base')),
    standInIdentity(git),
    isInPlace ? readStatus(given.connection) : undefined,
  ]);
  const env = { ...given.connection.env, ...standIn };
  const context = { ...given, connection: { ...given.connection, env } };
  const wishes = isOwnGoal ? [] : await wishesOf(context);
  if (status) requireFreeCheckout(context, status, wishes);
  const ownGoal = status && isOwnGoal ? ownGoalDraft(context, status) : undefined;
  if (isInPlace && flags.pr && base.uncommitted.length > 0) {
    throw refused('With --pr in place, your uncommitted changes would be pushed too. Commit or stash them first.');
  }
  const { agent, lines } = await chooseAgent(context, base.commit);
  const remote = flags.pr ? await remoteForPullRequests(root, env) : null;
  const replaces = !!status && !isOwnGoal && (await confirmReplacing(context, status, null));
  const place = { queue, env };
  const runnerStart = flags.yes && startRunnerEarly(place);
  const drafts = ownGoal ? [ownGoal] : await draftsOf(context, wishes, 'host' in agent);
  const batch: Batch = { queue, git, base, agent, remote, isInPlace, isOwnGoal, replaces };
  const plans = await planRuns(context, batch, drafts);

  const anonymous =
    standIn && plans[0]?.branch
      ? ["git knows no name of yours, so the commits will be goald's. Set user.name and user.email."]
      : [];
  await ask(
    context,
    describeBatch(batch, plans, drafts, [...lines, ...anonymous]),
    `Start ${plural(plans.length, 'run')}?`,
  );
  const failing = flags.after ? undefined : await describeFailingBase(context, plans);
  if (failing) await ask(context, failing, 'Start all the same?');
  await runnerStart;
  await callRunner(place, 'add', { plans, env });
  return followOrDetach(
    context,
    place,
    plans.map(({ id }) => id),
  );
};
