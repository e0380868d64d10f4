import { refused } from '../../shared/errors.ts';
import { addCriterion, amend, mergeImport, removeCriterion } from '../../shared/goal/amending.ts';
import { buildGoal, install, requireVacancy } from '../../shared/goal/authoring.ts';
import { snapshot } from '../../shared/goal/change.ts';
import { approve, editsLiveGoal, goalOfDraft, keepDraft, termsHash, toDraft } from '../../shared/goal/drafts.ts';
import { goalOfScope, sessionById } from '../../shared/goal/queries.ts';
import { afterProposal } from '../../shared/goal/wording/drafting.ts';
import { seeSession } from '../../shared/goal/workers.ts';
import { readSettings } from '../../shared/project/config.ts';
import type { Params } from '../../shared/rpc/methods.ts';
import type { GoalBaselines } from '../integrity/goal-baselines.ts';
import type { Handlers } from '../runtime/handlers.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import { chooseReviewer, folderOf, requireShown, requireValidPatterns, type ShowDraft } from './admission.ts';
import type { Approval } from './approval.ts';
import { draftGoal } from './new-goal.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  baselines: GoalBaselines;
  approval: Approval;
  showDraft: ShowDraft;
}

/** The user's own words and flags outrank the model's. */
function withRequest(
  proposal: Params<'goal.propose'>,
  request?: Params<'goal.request'>,
): Params<'goal.propose'> & { replace?: boolean } {
  if (!request) return proposal;
  const {
    brief = proposal.brief,
    session = proposal.session,
    green_is_done = proposal.green_is_done,
    setup = proposal.setup,
    replace,
  } = request;
  return {
    ...proposal,
    brief,
    session,
    green_is_done,
    may_fail: [...new Set([...(request.may_fail ?? []), ...(proposal.may_fail ?? [])])],
    no_new_failures: request.no_new_failures || proposal.no_new_failures,
    new_tests: request.new_tests || proposal.new_tests,
    setup,
    replace,
    ...((request.reviewer || request.reviewer_command) && {
      reviewer: request.reviewer,
      reviewer_command: request.reviewer_command,
    }),
    constraints: [...new Set([...request.constraints, ...proposal.constraints])],
    tests_may_change: [...new Set([...request.tests_may_change, ...proposal.tests_may_change])],
    limits: { ...proposal.limits, ...request.limits },
  };
}

type Names =
  `goal.${'set' | 'request' | 'propose' | 'approve' | 'discard' | 'edit' | 'merge'}` | `criterion.${'add' | 'remove'}`;

export function authoringHandlers(parts: Parts): Handlers<Names> {
  const { runtime, store, baselines, approval, showDraft } = parts;
  return {
    'goal.set': ({ session, allow, env, pass_env, replace, ...terms }, call) =>
      baselines.lock.run(async () => {
        const goal = await draftGoal(
          parts,
          { ...terms, green_is_done: terms.green_is_done ?? true },
          { session },
          call,
        );
        requireVacancy(goalOfScope(store.state, goal.session), replace);
        return approval.begin(goal, { allow, env, pass_env }, call, (change) => install(change, goal, { replace }));
      }),

    'goal.request': (request, { actor, caller }) =>
      store.update(actor, (change) => {
        if (actor.session) {
          seeSession(change, { id: actor.session, host: actor.host, pid: caller.pid }, true).request = request;
        }
        return !!actor.session;
      }),

    async 'goal.propose'(proposal, call) {
      const { actor } = call;
      const proposer = actor.role === 'agent' ? sessionById(store.state, actor.session) : undefined;
      const request = proposer?.request as Params<'goal.request'> | undefined;
      const {
        session,
        replace = store.state.draft?.replace && actor.role === 'user',
        ...terms
      } = withRequest(proposal, request);
      const proposed = await draftGoal(parts, terms, { session }, call);
      chooseReviewer(runtime.paths, proposed);
      const draft = toDraft(proposed, 'agent', replace);
      draft.environment.passed = request?.pass_env ?? [];
      await requireValidPatterns(draft.criteria);
      await store.update(actor, (change) => keepDraft(change, draft, `Proposed: ${draft.statement}`));
      return { draft, text: afterProposal(draft) };
    },

    'goal.approve': ({ draft_id, replace: confirmed, ...grant }, call) =>
      baselines.lock.run(async () => {
        store.refresh();
        const { state } = store;
        if (!state.draft) throw refused('There is no draft to approve. Set a goal with `goalctl set`.');
        requireShown(state.draft, draft_id, call, showDraft);
        const goal = goalOfDraft(state.draft);
        const replace = confirmed || state.draft.replace;
        const live = goalOfScope(state, goal.session);
        if (editsLiveGoal(live, goal)) {
          return approval.revise(grant, call, (change) => approve(change, goal, replace), live);
        }
        requireVacancy(live, replace);
        return approval.begin(goal, grant, call, (change) => approve(change, goal, replace));
      }),

    'goal.discard': (_params, { actor }) =>
      store.update(actor, (change) => {
        const { draft } = change.state;
        change.state.draft = null;
        if (draft) change.log(undefined, 'draft discarded', draft.statement);
        return draft !== null;
      }),

    'goal.edit': ({ session, allow, env, pass_env, based_on, ...terms }, call) =>
      baselines.lock.run(() =>
        approval.revise({ session, allow, env, pass_env }, call, (change, goal) => {
          if (based_on && based_on !== termsHash({ ...snapshot(goal), status: 'active' })) {
            throw refused('The goal was changed while you edited it. Edit it again.');
          }
          const settings = readSettings(runtime.paths);
          const origin = { id: goal.id, at: change.at, cwd: '', session: goal.session, settings };
          const edited = {
            ...terms,
            tasks: [],
            green_is_done: terms.green_is_done ?? goal.green_is_done,
            may_fail: terms.may_fail ?? [...goal.may_fail],
            no_new_failures: terms.no_new_failures ?? goal.no_new_failures,
            new_tests: terms.new_tests ?? goal.new_tests,
          };
          const next = buildGoal(edited, origin, snapshot(goal.criteria));
          if (terms.setup === undefined) next.setup = goal.setup;
          amend(change, goal, { ...next, found_setup: goal.found_setup }, 'Edited by the user');
          return goal;
        }),
      ),

    'goal.merge': ({ session, allow, env, pass_env, ...terms }, call) =>
      baselines.lock.run(() =>
        approval.revise({ session, allow, env, pass_env }, call, (change, goal) => {
          mergeImport(change, goal, terms, folderOf(runtime.paths, call));
          return goal;
        }),
      ),

    'criterion.add': ({ session, allow, env, pass_env, ...terms }, call) =>
      baselines.lock.run(() =>
        approval.revise({ session, allow, env, pass_env }, call, (change, goal) =>
          addCriterion(change, goal, terms, folderOf(runtime.paths, call)),
        ),
      ),

    'criterion.remove': ({ session, id }, call) =>
      baselines.lock.run(async () => {
        await approval.revise({ session }, call, (change, goal) => removeCriterion(change, goal, id));
        return true;
      }),
  };
}
