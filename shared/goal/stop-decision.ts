import { clip, oneLine, shortHash } from '../text.ts';
import { areFinalChecksDue, ordinaryChecksOf } from './final-checks.ts';
import { MAX } from './limits.ts';
import { isNewTestOpen } from './new-tests.ts';
import { checksOf, isSnoozed, isWorker, nameOf, openManual, spentBudget, unclaimed } from './queries.ts';
import { hasConcerns, isConcern } from './reviewer.ts';
import { awaitsReviewer, commitFailure } from './run-queries.ts';
import type { BlockedKind, Criterion, Finding, Goal } from './schema.ts';
import { isShortcut } from './shortcuts.ts';

/** Which of a goal's results can be relied on at this moment. */
export interface Freshness {
  /** The runs whose results describe the tree as it stands. */
  current: ReadonlySet<string>;
  /** Of those, the runs made since the Stop began. */
  fresh: ReadonlySet<string>;
  /** Names the tree's content, less what the checks write. */
  content: string;
  /** The checks pass, and the verifier has yet to answer this further question about the tree. */
  pendingStage?: string;
  /** The paths of changed tests that another session edited. */
  editedByOthers?: ReadonlySet<string>;
  /** Why the worker's changes may not be in the tree. */
  unseenWork?: string;
}

/** What a host says about a Stop. */
export interface StopRequest {
  /** Null asks what would happen to any worker. */
  session: string | null;
  /** Plan mode, a subagent or an interrupt. */
  exempt?: string;
  /** What the session has left running or scheduled. */
  waits?: { kind: 'subagent' | 'wake_up' | 'command' }[];
  now: number;
}

export interface StopFacts extends StopRequest {
  freshness: Freshness;
  canWait: boolean;
}

export type HoldReason = 'unmet' | 'running' | 'claim' | 'weakened' | 'new_test' | 'commit';

/** Why a session may stop whatever the checks say. An `excuse` counts against the budget of stops. */
export type Exemption = { kind: 'allow'; why: string } | { kind: 'excuse'; why: string };

export type StopDecision =
  | Exemption
  | { kind: 'wait'; fresh: boolean }
  | { kind: 'achieve' }
  | { kind: 'block'; blockedKind: BlockedKind; why: string; output?: string }
  | { kind: 'hold'; reason: HoldReason };

/** The latest results, taken at face value: for answers that may run nothing. */
export function lastKnownResults(goal: Goal): Freshness {
  const runs = new Set(checksOf(goal).flatMap(({ result }) => (result ? [result.run] : [])));
  return { current: runs, fresh: runs, content: goal.allowance.content };
}

/** Every ordinary check passes on this tree, and no final check is known to fail there. */
export const allChecksMet = (goal: Goal, { current }: Pick<Freshness, 'current'>): boolean =>
  checksOf(goal).every(({ result, final }) => (result && current.has(result.run) ? result.kind === 'met' : final));

const failing = (goal: Goal) => checksOf(goal).filter(({ result }) => result && result.kind !== 'met');

/** Which checks fail, and by how much. What they print may be noise, and so counts only when `printed` says so. */
function fingerprint(goal: Goal, { printed }: { printed: boolean }): string {
  const describe = ({ id, result }: Criterion) => {
    const { value, ...counts } = result?.figures ?? {};
    const signature = Object.keys(counts).length > 0 ? undefined : result?.signature;
    return [id, result?.kind, counts, printed && (value ?? signature)];
  };
  return shortHash(JSON.stringify(failing(goal).map(describe)));
}

/** The strikes that stand against the goal before this Stop's own is added. */
export function currentStrikes(goal: Goal, { content, current }: Freshness) {
  const { allowance } = goal;
  const score = fingerprint(goal, { printed: false });
  const failure = fingerprint(goal, { printed: true }) + (commitFailure(goal, content)?.signature ?? '');
  const cannotCheck = failing(goal).some(({ result }) => result?.kind === 'unknown' && current.has(result.run));
  return {
    content,
    score,
    failure,
    cannotCheck,
    // Going back to a state that was held before is no progress either.
    idle: [`${allowance.content}:${allowance.score}`, ...allowance.seen].includes(`${content}:${score}`)
      ? allowance.idle
      : 0,
    same_failure: failure === allowance.failure ? allowance.same_failure : 0,
    unknown: cannotCheck ? allowance.unknown : 0,
  };
}

function reachedLimit(goal: Goal, freshness: Freshness): StopDecision | undefined {
  const strikes = currentStrikes(goal, freshness);
  const stuck = failing(goal);
  const name = (each: Criterion) => `${nameOf(each)}: ${clip(oneLine(each.result?.reason ?? ''), 300)}`;
  if (strikes.cannotCheck && strikes.unknown + 1 >= MAX.couldNotCheck) {
    const unknown = stuck.filter(({ result }) => result?.kind === 'unknown');
    return { kind: 'block', blockedKind: 'environment', why: `Could not check ${unknown.map(name).join(', ')}` };
  }
  const isIdle = strikes.idle >= goal.limits.idle_stops;
  const ofCommit = commitFailure(goal, freshness.content);
  if (!isIdle && ((stuck.length === 0 && !ofCommit) || strikes.same_failure < goal.limits.same_failure_stops))
    return undefined;
  const outside = stuck.find(({ result }) => result?.environment);
  if (outside) {
    const why = `${nameOf(outside)} keeps failing on its environment`;
    return { kind: 'block', blockedKind: 'environment', why, output: outside.result?.environment ?? undefined };
  }
  const idleness = strikes.content === goal.allowance.content ? 'changed no file' : 'only went back to earlier files';
  const cause = isIdle ? `${strikes.idle} stops ${idleness}` : `${strikes.same_failure} stops left the same failures`;
  const left =
    stuck.length > 0
      ? `still failing: ${stuck.map(name).join(', ')}`
      : isNewTestOpen(goal)
        ? `no new test shows the work (${goal.new_tests_answer?.reason})`
        : (ofCommit?.reason ?? 'the manual criteria have no claim');
  return {
    kind: 'block',
    blockedKind: 'no_progress',
    why: `No progress: ${[cause, freshness.unseenWork, left].filter(Boolean).join('; ')}`,
  };
}

/** Weakening that the worker made and has not been asked about. */
export const unexplained = (goal: Goal, { editedByOthers }: Freshness) =>
  goal.weakening.findings.filter(
    ({ id, path }) => !goal.weakening.pointed_out.includes(id) && !editedByOthers?.has(path),
  );

export function reviewReason(goal: Goal): string {
  const pathsOf = (findings: Finding[]) => clip([...new Set(findings.map(({ path }) => path))].join(', '), 500);
  const changed = pathsOf(goal.weakening.findings.filter((each) => !isShortcut(each) && !isConcern(each)));
  const shortcuts = pathsOf(goal.weakening.findings.filter(isShortcut));
  const claims = openManual(goal).map(nameOf);
  const parts = [
    ...(changed ? [`tests or checks were changed (${changed})`] : []),
    ...(shortcuts ? [`the work may take a shortcut (${shortcuts})`] : []),
    ...(hasConcerns(goal) ? ['the reviewer objects'] : []),
    ...(claims.length > 0 ? [`${clip(claims.join(', '), 500)} claimed and awaiting your sign-off`] : []),
  ];
  return `Needs your review: ${parts.join('; ')}. See \`goalctl review\``;
}

/** The first question of every Stop. It needs no check result. */
export function whyNotHeld(goal: Goal | null | undefined, request: StopRequest): Exemption | undefined {
  const { session, exempt, waits, now } = request;
  if (!goal) return { kind: 'allow', why: 'there is no goal' };
  if (goal.status !== 'active') return { kind: 'allow', why: `the goal is ${goal.status}` };
  if (session !== null && !isWorker(goal, session)) return { kind: 'allow', why: 'this session is not a worker' };
  if (exempt) return { kind: 'allow', why: exempt };
  if (isSnoozed(goal, now)) return { kind: 'allow', why: 'the goal is snoozed' };
  if (awaitsReviewer(goal, now)) return { kind: 'allow', why: "the reviewer's usage limit has yet to reset" };
  // A background command may be a server, which never ends and so never wakes the agent.
  const pending = waits?.find(({ kind }) => kind !== 'command');
  if (!pending || spentBudget(goal, now)) return undefined;
  return { kind: 'excuse', why: `${pending.kind === 'subagent' ? 'a subagent' : 'a wake-up'} is pending` };
}

/** The second question: what the results and findings mean for a worker that is held to the goal. */
export function judgeGoal(goal: Goal, facts: Pick<StopFacts, 'freshness' | 'canWait' | 'now'>): StopDecision {
  const { freshness, canWait, now } = facts;
  const checks = ordinaryChecksOf(goal);
  const known = checksOf(goal).filter(({ result }) => result && freshness.current.has(result.run));
  const anyUnmet = known.some(({ result }) => result?.kind !== 'met');
  const complete =
    checks.every((check) => known.includes(check)) &&
    !areFinalChecksDue(goal, freshness.current) &&
    !freshness.pendingStage &&
    (checks.length === 0 || goal.start !== 'unknown');
  if (!anyUnmet && !complete && canWait) return { kind: 'wait', fresh: false };

  const hasCommitFailed = goal.weakening.findings.length === 0 && !!commitFailure(goal, freshness.content);
  const allMet = complete && !anyUnmet && !hasCommitFailed;
  // A finding comes first, since the new tests are not examined while there is one.
  const lacksNewTest = goal.weakening.findings.length === 0 && isNewTestOpen(goal);
  if (allMet && goal.weakening.findings.length === 0 && openManual(goal).length === 0 && !lacksNewTest)
    return { kind: 'achieve' };
  const mustExplain = unexplained(goal, freshness).length > 0;
  if (allMet && !mustExplain && !lacksNewTest && unclaimed(goal).length === 0) {
    return { kind: 'block', blockedKind: 'review', why: reviewReason(goal) };
  }

  const spent = spentBudget(goal, now);
  if (spent) return { kind: 'block', blockedKind: 'budget', why: spent };
  if (!anyUnmet && !complete) return { kind: 'hold', reason: 'running' };

  const limit = allMet && mustExplain ? undefined : reachedLimit(goal, freshness);
  if (limit) {
    const isFresh = [...checks, ...known].every(({ result }) => result && freshness.fresh.has(result.run));
    return isFresh || !canWait ? limit : { kind: 'wait', fresh: true };
  }
  if (hasCommitFailed && !anyUnmet) return { kind: 'hold', reason: 'commit' };
  return { kind: 'hold', reason: anyUnmet ? 'unmet' : mustExplain ? 'weakened' : lacksNewTest ? 'new_test' : 'claim' };
}

/** The one answer to "may this session stop?", for every host and for `status`. */
export const decideStop = (goal: Goal | null | undefined, facts: StopFacts): StopDecision =>
  whyNotHeld(goal, facts) ?? judgeGoal(goal as Goal, facts);
