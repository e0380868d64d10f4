import { refused } from '../../shared/errors.ts';
import { describeDraft } from '../../shared/goal/describe.ts';
import { requireMove } from '../../shared/goal/moves.ts';
import { isManual } from '../../shared/goal/queries.ts';
import { askForDraft } from '../../shared/goal/wording/drafting.ts';
import { call } from '../connection/client.ts';
import { readStatus } from '../connection/status.ts';
import { criteriaLines } from '../terminal/criteria-view.ts';
import { afterApproval, approvalOf, confirmReplacing, unexplainedFailures } from './begin.ts';
import { type Context, listFlag, type Outcome, type Run, textFlag } from './command.ts';
import { awaitFirstRound } from './progress.ts';
import { type Terms, termsOf } from './terms.ts';

async function suggestions({ connection, cwd }: Context) {
  return (await import('../discover/discover.ts')).discoverChecks({ root: connection.paths.root, cwd });
}

/** A sentence typed in a host goes to the agent, who proposes criteria for it. */
async function requestDraft(context: Context, terms: Terms, replace: boolean): Promise<Outcome> {
  const { statement, criteria: _criteria, tasks: _tasks, ...wishes } = terms;
  const pass_env = listFlag(context.flags, 'pass-env');
  await call(context.connection, 'goal.request', { ...wishes, pass_env, session: context.session, replace });
  const prompt = askForDraft(terms.brief ?? statement, await suggestions(context));
  return {
    text: 'The agent drafts criteria with you. Nothing is saved or run until you approve them.',
    json: { prompt },
    prompt,
  };
}

export const set: Run = async (context) => {
  const { connection, session, flags, io, isLive } = context;
  const terms = termsOf(context);
  const replace = await confirmReplacing(context, await readStatus(connection, session), session ?? null);
  const isBare = terms.criteria.length === 0 && !flags.file;
  if (isBare && !io) return requestDraft(context, terms, replace);
  const asks = isBare && isLive && !flags.yes;
  const picked = asks && (await (await import('./pick.ts')).pickCriteria(context, await suggestions(context)));
  return afterApproval(
    context,
    await call(connection, 'goal.set', { ...terms, ...approvalOf(context), ...picked, session, replace }),
  );
};

export const propose: Run = async (context) => {
  const { draft, text } = await call(context.connection, 'goal.propose', {
    ...termsOf(context),
    session: context.session,
  });
  return { text: context.isLive ? describeDraft(draft, 'terminal') : text, json: draft };
};

export const approve: Run = async (context) => {
  const { connection, io } = context;
  const status = await readStatus(connection);
  const { draft, goal } = status;
  if (!draft) {
    throw refused(['There is no draft to approve. Set a goal with `goalctl set`.', ...status.problems].join('\n'));
  }
  const isEdit = draft.id === goal?.id;
  const replace = isEdit || draft.replace || (await confirmReplacing(context, status, draft.session));
  await context.confirm(`${describeDraft(draft, 'dialog')}\nApprove it?`);
  // Where nobody was asked just now, the daemon knows which draft the session's hooks showed.
  const draft_id = io || context.canAsk ? draft.draft_id : undefined;
  const approved = await call(connection, 'goal.approve', { ...approvalOf(context), draft_id, replace });
  return afterApproval(context, approved, context.flags.start || draft.source === 'agent');
};

export const cancel: Run = async ({ connection }) => {
  if (!(await readStatus(connection)).draft) {
    throw refused('There is no draft to drop. `goalctl abandon` gives up a goal.');
  }
  return {
    text: 'The draft is dropped. It stays in the history.',
    json: { discarded: await call(connection, 'goal.discard', {}) },
  };
};

export const addCriterion: Run = async (context) => {
  const { connection, session, flags, args, paint } = context;
  requireMove((await readStatus(connection, session)).goal, 'change');
  const added = await call(connection, 'criterion.add', {
    session,
    ...approvalOf(context),
    description: args[0] ?? '',
    verify_command: textFlag(flags, 'check'),
    verify_pattern: textFlag(flags, 'match'),
    verify_report: textFlag(flags, 'report'),
    verify_expect: textFlag(flags, 'expect'),
    inputs: listFlag(flags, 'inputs'),
    timeout: textFlag(flags, 'timeout'),
    parallel: flags.parallel === true,
    final: flags.final === true,
    serve: textFlag(flags, 'serve'),
    ready: textFlag(flags, 'ready'),
  });
  const status = await awaitFirstRound(context);
  const warning = isManual(added)
    ? [paint('yellow', `Warning: no check verifies ${added.id}, so it needs your sign-off.`)]
    : [];
  const { goal } = status;
  const checked = goal?.criteria.find(({ id }) => id === added.id) ?? added;
  const results = goal
    ? [...criteriaLines(goal, status, paint), ...unexplainedFailures({ ...goal, criteria: [checked] }, context)]
    : [];
  return { text: [`Added ${added.id}.`, ...results, ...warning].join('\n').trimEnd(), json: checked };
};

export const removeCriterion: Run = async ({ connection, session, args: [id = ''] }) => {
  requireMove((await readStatus(connection, session)).goal, 'change');
  await call(connection, 'criterion.remove', { session, id });
  return { text: `Removed ${id}.`, json: { removed: id } };
};
