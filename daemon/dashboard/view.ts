import { basename } from 'node:path';
import { whyNotAllowed } from '../../shared/goal/allow-list.ts';
import { APPROVAL_WARNING, describeDraft, describeTerms } from '../../shared/goal/describe.ts';
import { editsLiveGoal } from '../../shared/goal/drafts.ts';
import { checksOf, goalById, goalOfScope, isLive } from '../../shared/goal/queries.ts';
import type { Draft, Goal, State } from '../../shared/goal/schema.ts';
import { seenMark } from '../../shared/goal/seen.ts';
import { migrateGoal } from '../../shared/project/migrations.ts';
import { clip, oneLine, showCommand } from '../../shared/text.ts';
import { type Activity, type DraftView, outlineOf, type View } from './api.ts';
import { noSuchGoal, placeOf, type Sources, type Subject } from './places.ts';

const RECENT_PROGRESS = 20;
const RECENT_EDITS = 6;
const COMMAND_BYTES = 400;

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

/** What this project's workers are running, and the files that they last edited. */
async function activityOfWorkers({ runtime, workspace: { actions } }: Sources): Promise<Activity[]> {
  const iso = (at: number) => new Date(at).toISOString();
  const commands = actions.runningLines
    .filter(({ byWorker }) => byWorker)
    .map(async ({ text, startedAt }): Promise<Activity> => {
      return { at: iso(startedAt), kind: 'command', text: clip(await runtime.secrets.mask(text), COMMAND_BYTES) };
    });
  const edits = [...actions.edits]
    .filter(([, { byWorker }]) => byWorker)
    .slice(-RECENT_EDITS)
    .reverse()
    .map(([text, { at }]): Activity => ({ at: iso(at), kind: 'edit', text }));
  return [...(await Promise.all(commands)), ...edits];
}

/** Only a run's own daemon looks at its worktree, so there the results say which files it last saw. */
const standingElsewhere = (goal: Goal | undefined) => ({
  tree: goal
    ? checksOf(goal)
        .map(({ result }) => result?.tree)
        .join()
    : '',
  outdated: [],
});

/** All that the page shows of one goal: the one named, or else the run's or the project's. */
export async function viewOf(sources: Sources, { place, goal: named }: Subject): Promise<View> {
  const { runtime, store, workspace, trails, board, watcher } = sources;
  const isHere = place.paths.root === runtime.paths.root;
  const session = goalById(place.state(), named)?.session ?? undefined;
  const { rows: runs, problems: ofRuns } = await board.look();
  const status = await place.status(session);
  const { alarm, problems, draft } = isHere ? status : await placeOf(sources).status();
  const { sessions, stop, idle, verifying, checking, queued } = status;
  const goalId = named || (place.run ? place.run.goal_id : goalOfScope(store.state, null)?.id);
  const past = goalId ? await trails(place.paths.history, goalId) : undefined;
  const present = goalId ? goalById(place.state(), goalId) : undefined;
  const goal = present ?? (past && migrateGoal(past.goal));
  if (named && !goal) throw noSuchGoal();
  const live = isLive(present) ? present : undefined;
  const runId = place.run?.id ?? goal?.run?.id;
  const run = runs.find(({ id, goal_id }) => id === runId && goal_id === (goal?.id ?? goal_id)) ?? null;
  const hasWorkers = isHere && live?.status === 'active';
  return {
    alarm,
    sessions,
    stop,
    idle,
    problems: [...problems, ...ofRuns],
    now: runtime.clock.now(),
    project: basename(runtime.paths.root),
    ...(live ? { verifying, checking, queued } : { verifying: null, checking: [], queued: [] }),
    ...(live && isHere ? await watcher.standingOf(live) : standingElsewhere(live)),
    goal: goal ? { ...goal, progress: goal.progress.slice(-RECENT_PROGRESS) } : null,
    subject: { goal: goal?.id ?? '', run: (place.run ?? run)?.id },
    seen: goal ? seenMark(goal) : '',
    activity: run ? await board.activityOf(board.run(run.id)) : hasWorkers ? await activityOfWorkers(sources) : [],
    run,
    runs,
    branch: workspace.head.branch,
    isPast: !!goal && !present,
    others: store.state.goals.filter((other) => other.id !== goalId).map(outlineOf),
    draft: draft && viewOfDraft(sources, draft),
    trail: past?.trail ?? null,
  };
}
