import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { badInput } from '../../shared/errors.ts';
import { whyNotAllowed } from '../../shared/goal/allow-list.ts';
import { APPROVAL_WARNING, describeDraft, describeTerms } from '../../shared/goal/describe.ts';
import { editsLiveGoal } from '../../shared/goal/drafts.ts';
import { goalById, goalOfScope, isLive } from '../../shared/goal/queries.ts';
import type { Draft, Goal, State } from '../../shared/goal/schema.ts';
import type { MethodName, ParamsInput, Result } from '../../shared/rpc/methods.ts';
import { oneLine, showCommand } from '../../shared/text.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import { type DraftView, outlineOf, type View } from './api.ts';
import type { Trails } from './trail.ts';

/** Runs a method for the user at the page. */
export type Ask = <Name extends MethodName>(method: Name, params: ParamsInput<Name>) => Promise<Result<Name>>;

export interface Sources {
  runtime: Runtime;
  store: Store;
  ask: Ask;
  trails: Trails;
}

const RECENT_PROGRESS = 20;
const OUTPUT_CHARS = 200_000;

/** The live goal that approving the draft would end. */
export function replacedBy(draft: Draft, state: State): Goal | undefined {
  const present = goalOfScope(state, draft.session);
  return isLive(present) && !editsLiveGoal(present, draft) ? present : undefined;
}

function viewOfDraft({ runtime, store }: Sources, draft: Draft): DraftView {
  const { allow } = runtime.userConfig();
  const replaced = replacedBy(draft, store.state);
  const unlisted = draft.criteria.flatMap(({ verify_command: command, cwd }) => {
    const why = command && whyNotAllowed(command, cwd, allow);
    return why ? [{ command: showCommand(command), why: oneLine(why) }] : [];
  });
  return {
    id: draft.draft_id,
    origin: describeDraft(draft, 'dialog').split('\n', 1).join(),
    terms: describeTerms(draft),
    warning: APPROVAL_WARNING,
    unlisted,
    replaces: replaced ? { id: replaced.id, statement: replaced.statement } : null,
  };
}

const noSuchGoal = () => badInput('This project has no such goal. Pick one under Past goals.');

/** All that the page shows of one goal: the one named, or else the project's. */
export async function viewOf(sources: Sources, id?: string): Promise<View> {
  const {
    runtime: { clock, paths },
    store,
    ask,
    trails,
  } = sources;
  const session = (id && goalById(store.state, id)?.session) || undefined;
  const { alarm, sessions, stop, verifying, checking, queued, problems, draft } = await ask('goal.status', { session });
  const { goals } = store.state;
  const present = id ? goalById(store.state, id) : goalOfScope(store.state, null);
  const goalId = id ?? present?.id;
  const past = goalId ? await trails(goalId) : undefined;
  const goal = present ?? past?.goal;
  if (id && !goal) throw noSuchGoal();
  return {
    alarm,
    sessions,
    stop,
    problems,
    now: clock.now(),
    project: basename(paths.root),
    ...(present && isLive(present) ? { verifying, checking, queued } : { verifying: null, checking: [], queued: [] }),
    goal: goal ? { ...goal, progress: goal.progress.slice(-RECENT_PROGRESS) } : null,
    isPast: !!goal && !present,
    others: goals.filter((other) => other.id !== goalId).map(outlineOf),
    draft: draft && viewOfDraft(sources, draft),
    trail: past?.trail ?? null,
  };
}

/** What a criterion's last run printed, as it was kept: with its secrets masked. */
export async function outputOf({ store, trails }: Sources, goalId: string, criterionId: string) {
  const goal = goalById(store.state, goalId) ?? (await trails(goalId))?.goal;
  if (!goal) throw noSuchGoal();
  const file = goal.criteria.find(({ id }) => id === criterionId)?.result?.log;
  const text = file ? await readFile(file, 'utf8').catch(() => undefined) : undefined;
  if (text === undefined) throw badInput('That output is not kept. `goalctl check` runs the checks again.');
  if (text.length <= OUTPUT_CHARS) return { text: text || '(It printed nothing.)' };
  return { text: `[Only the end is shown. The rest is in ${file}]\n${text.slice(-OUTPUT_CHARS)}` };
}
