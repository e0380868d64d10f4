import { byUrgency } from '../goal/alarms.ts';
import { goalFor, goalOfScope, isWorker, roleOf, sessionById } from '../goal/queries.ts';
import type { Goal, State } from '../goal/schema.ts';
import { type Freshness, type HoldReason, judgeGoal, lastKnownResults, whyNotHeld } from '../goal/stop-decision.ts';
import { idleStateOf } from '../goal/waking.ts';
import type { Paths } from '../project/paths.ts';
import type { Status } from './methods.ts';

const HELD_BECAUSE: Record<HoldReason, string> = {
  unmet: 'criteria are not met',
  running: 'the checks are still running',
  new_test: 'no new test fails without the change',
  commit: 'the commit was refused, or fails in a clean checkout',
  claim: 'manual criteria need a claim',
  weakened: 'findings need an answer',
};

function predictStop(
  goal: Goal | undefined,
  session: string | null,
  known: Freshness | undefined,
  now: number,
): Status['stop'] {
  const decision =
    whyNotHeld(goal, { session, now }) ??
    judgeGoal(goal as Goal, { freshness: known ?? lastKnownResults(goal as Goal), canWait: true, now });
  switch (decision.kind) {
    case 'hold':
      return { answer: 'hold', why: HELD_BECAUSE[decision.reason] };
    case 'wait':
      return {
        answer: 'wait',
        why: known?.pendingStage
          ? `the checks pass, and next comes ${known.pendingStage}`
          : 'the checks have not run on the files as they stand',
      };
    case 'achieve':
      return { answer: 'achieve', why: 'every criterion is met' };
    case 'block':
      return { answer: 'block', why: decision.why };
    case 'allow':
    case 'excuse':
      return { answer: 'allow', why: decision.why };
  }
}

interface StatusFacts
  extends Partial<Pick<Status, 'evaluating' | 'verifying' | 'checking' | 'queued' | 'problems' | 'version'>> {
  paths: Paths;
  /** The daemon's, if it is the one that answers. */
  pid?: number;
  session?: string;
  freshness?: Freshness;
  now: number;
}

/** `status`, the same from the daemon and from the file. */
export function statusOf(state: State, { paths, pid, session, freshness, now, ...live }: StatusFacts): Status {
  const goal = goalFor(state, session);
  const project = goalOfScope(state, null);
  const sessions = state.sessions.flatMap(({ transcript: _transcript, request: _request, ...each }) => {
    const own = goalFor(state, each.id);
    const role = own && isWorker(own, each.id) ? 'worker' : ((own && roleOf(own, each.id)) ?? 'standby');
    if (!each.heard) return [];
    if (each.ended && !(project && roleOf(project, each.id) === 'worker') && !own?.session) return [];
    const task = own?.tasks.find(({ owner, status }) => owner === each.id && status === 'in_progress');
    return [{ ...each, role: own?.session ? 'own goal' : role, task: task?.id ?? null }];
  });
  const alarms = byUrgency(state.alarms);
  return {
    goal: goal ?? null,
    draft: state.draft,
    alarm: alarms[0] ?? null,
    alarms,
    daemon: { running: pid !== undefined, pid: pid ?? null, socket: paths.socket },
    root: paths.root,
    session_goals: state.goals.filter((other) => other.session && other !== goal),
    sessions,
    stop: predictStop(goal, sessionById(state, session)?.heard ? (session ?? null) : null, freshness, now),
    idle: idleStateOf(state, goal),
    evaluating: false,
    verifying: null,
    checking: [],
    queued: [],
    problems: [],
    version: 0,
    ...live,
  };
}
