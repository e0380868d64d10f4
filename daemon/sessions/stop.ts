import { checksOf, goalFor, isWorker } from '../../shared/goal/queries.ts';
import { recordInspection } from '../../shared/goal/review.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import {
  allChecksMet,
  decideStop,
  type Evidence,
  NO_EVIDENCE,
  type StopDecision,
} from '../../shared/goal/stop-decision.ts';
import { applyStop } from '../../shared/goal/stop-transition.ts';
import { whyItRang } from '../../shared/goal/why-it-rang.ts';
import { holdText } from '../../shared/goal/wording.ts';
import type { SessionEvent, SessionReply } from '../../shared/rpc/events.ts';
import { PROMPT_CHARS } from '../../shared/rpc/protocol.ts';
import { clip, oneLine } from '../../shared/text.ts';
import type { Daemon } from '../daemon.ts';
import { inspect } from '../goals/baseline.ts';
import { redact } from '../secrets/secrets.ts';
import { noticeBranchSwitch } from './branch.ts';
import { watchHook } from './hook-end.ts';
import { sessionOf, type Visit } from './visit.ts';

type Stop = Extract<SessionEvent, { type: 'stop' }>;

interface Answer {
  decision: StopDecision;
  evidence: Evidence;
}

/** The facts changed while they were being gathered. */
const AGAIN: StopDecision = { kind: 'wait', fresh: false };

/** Leaves the hook time to answer before its host gives up on it. */
const marginOf = (deadlineMs: number) => Math.min(5_000, deadlineMs / 10);

/** Decides on the evidence as it is now, in the queue, so that nothing can come between the decision and its record. */
async function decide(daemon: Daemon, visit: Visit, stop: Stop, since: number, canWait: boolean): Promise<Answer> {
  const { store, checker, activities, clock } = daemon;
  const { ledger } = checker;
  const seen = goalFor(store.state, visit.id);
  const passes = !!seen && isHeldTo(seen, visit, stop, clock.now()) && allChecksMet(seen, ledger.evidence(seen, since));
  const inspected = checker.tree.latest;
  if (passes) await noticeBranchSwitch(daemon);
  const inspection = passes ? await daemon.authoring(() => inspect(daemon, seen)) : undefined;
  const said = inspection?.findings.length || seen?.weakening.findings.length ? stop.last_message : undefined;
  const lastMessage = said && seen && (await redact(said, checker.environments.of(seen)));
  // The session only asked. The hold, block or achievement is goald's.
  return store.update({ ...visit.actor, role: 'goald' }, (change) => {
    const goal = goalFor(change.state, visit.id);
    let evidence = goal && isHeldTo(goal, visit, stop, change.now) ? ledger.evidence(goal, since) : NO_EVIDENCE;
    if (goal && evidence !== NO_EVIDENCE && allChecksMet(goal, evidence)) {
      // Passing checks count only together with a look at this very tree's tests.
      if (!inspection || goal.id !== seen?.id || checker.tree.latest !== inspected) {
        return { decision: AGAIN, evidence };
      }
      recordInspection(goal, inspection);
      const paths = goal.weakening.findings.map(({ path }) => path);
      evidence = {
        ...evidence,
        foreign: new Set(paths.filter((path) => (activities.editorOf(path) ?? visit.id) !== visit.id)),
      };
    }
    const facts = { session: visit.id, exempt: stop.exempt, waits: stop.waits.map(({ id }) => id), evidence, canWait };
    const decision = applyStop(change, goal, { ...facts, now: change.now }, lastMessage && clip(lastMessage, 2_000));
    if (decision.kind !== 'wait' && stop.exempt !== 'a subagent') {
      sessionOf(change, visit).mid_turn = decision.kind === 'hold';
    }
    return { decision, evidence };
  });
}

/** Whether the answer depends on the checks at all. */
function isHeldTo(goal: Goal, { id }: Visit, { exempt, waits }: Stop, now: number): boolean {
  const facts = { session: id, exempt, waits: waits.map((wait) => wait.id), evidence: NO_EVIDENCE, canWait: true, now };
  const { kind } = decideStop(goal, facts);
  return kind !== 'allow' && kind !== 'excuse';
}

async function awaitAnswer(daemon: Daemon, visit: Visit, stop: Stop): Promise<Answer | undefined> {
  const { store, checker, changes, clock, bus, meter } = daemon;
  const since = checker.ledger.mark();
  const first = goalFor(store.state, visit.id);
  const hostLimit =
    stop.deadline_ms === undefined ? Number.POSITIVE_INFINITY : stop.deadline_ms - marginOf(stop.deadline_ms);
  const deadline = clock.steady() + Math.min(first?.limits.stop_wait_ms ?? 0, hostLimit);
  const isHeld = !!first && isHeldTo(first, visit, stop, clock.now());
  if (isHeld) await Promise.all([checker.look(first), meter.read(visit.id)]);
  let evaluation: Promise<void> | undefined;
  let failure: unknown;
  for (let pass = 0; !visit.signal.aborted; pass++) {
    const version = changes.version;
    const answer = await decide(daemon, visit, stop, since, clock.steady() < deadline);
    if (pass === 0 && isHeld) bus.emit('evidence', { reused: answer.decision.kind !== 'wait' });
    if (answer.decision.kind !== 'wait') return answer;
    const goal = goalFor(store.state, visit.id);
    if (goal?.status !== 'active' || answer.decision === AGAIN) continue;
    // A round that could not be recorded would only fail again.
    if (failure) throw failure;
    evaluation ??= checker
      .evaluate(goal.id, { purpose: 'awaited', since, fresh: answer.decision.fresh })
      .catch((error) => {
        failure = error;
      })
      .finally(() => {
        evaluation = undefined;
      });
    await changes.wait({ after: version, work: evaluation, ms: deadline - clock.steady(), signal: visit.signal });
  }
  return undefined;
}

function noticeOf(goal: Goal, decision: StopDecision): string | undefined {
  if (decision.kind === 'excuse') return `goald: the goal stays active; ${decision.why}.`;
  if (decision.kind === 'allow' && goal.status === 'blocked') {
    return `Goal blocked: ${clip(oneLine(goal.blockers.join('; ')), 1_000)}`;
  }
  const unknown = decision.kind === 'hold' && goal.criteria.find(({ result }) => result?.kind === 'unknown');
  return unknown ? `goald could not check ${unknown.id}: ${unknown.result?.reason}` : undefined;
}

export async function handleStop(daemon: Daemon, visit: Visit, stop: Stop): Promise<SessionReply> {
  const { store, clock, ahead } = daemon;
  const { activity, id } = visit;
  const alarmBefore = store.state.alarm;
  const { prompts } = activity;
  const endWatch = watchHook(visit.signal);
  let wasEscape = false;
  activity.stopsWaiting += 1;
  const answer = await awaitAnswer(daemon, visit, stop).finally(() => {
    wasEscape = endWatch();
    activity.stopsWaiting -= 1;
    activity.lastEventAt = clock.steady();
  });
  // A prompt since the Escape has begun a new turn.
  if (!answer && wasEscape && activity.prompts === prompts) await interrupt(daemon, visit);
  const goal = goalFor(store.state, id);
  if (!answer || !goal) return {};
  const { decision, evidence } = answer;
  const wakeUps = stop.waits.flatMap(({ until }) => until ?? []);
  activity.quietUntil = decision.kind !== 'hold' && wakeUps.length > 0 ? Math.min(...wakeUps) : 0;
  activity.excused = decision.kind === 'excuse';
  activity.machinePrompts = stop.waits.flatMap(({ prompt }) => prompt?.slice(0, PROMPT_CHARS) ?? []);
  if (decision.kind === 'hold') {
    // One failure was enough to answer. The other checks may not have run on this tree.
    if (evidence.current.size < checksOf(goal).length) ahead.poke();
    const hold = holdText(goal, { ...evidence, reason: decision.reason, session: id, now: clock.now() });
    activity.machinePrompts.push(hold.slice(0, PROMPT_CHARS));
    return { hold, notice: noticeOf(goal, decision) };
  }
  if (goal.status === 'active' && !stop.exempt && isWorker(goal, id)) ahead.poke();
  const { alarm } = store.state;
  return { notice: alarm && alarm !== alarmBefore ? whyItRang(alarm) : noticeOf(goal, decision) };
}

export function interrupt({ store, activities }: Daemon, visit: Pick<Visit, 'id' | 'activity'>): Promise<unknown> {
  visit.activity.interrupted = true;
  visit.activity.permission = undefined;
  activities.endAllTools(visit.id);
  return store.updateQuietly(({ state }) => {
    const session = state.sessions.find(({ id }) => id === visit.id);
    if (session) session.mid_turn = false;
  });
}
