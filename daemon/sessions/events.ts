import { greeting } from '../../shared/goal/greeting.ts';
import { silence } from '../../shared/goal/lifecycle.ts';
import { anyMidTurn, goalFor, isLive, isWorker, sessionById } from '../../shared/goal/queries.ts';
import { whyItRang } from '../../shared/goal/why-it-rang.ts';
import { guarded } from '../../shared/goal/wording.ts';
import { assignRole, deleteSession, endSession, succeed } from '../../shared/goal/workers.ts';
import type { SessionEvent, SessionReply } from '../../shared/rpc/events.ts';
import type { Daemon, Handler } from '../daemon.ts';
import { endTurnOnError } from './api-error.ts';
import { noticeBranchSwitch } from './branch.ts';
import { callUser, signOfLife } from './call-user.ts';
import { endLostSessions } from './lost-sessions.ts';
import { withMail } from './mail.ts';
import { handleStop, interrupt } from './stop.ts';
import { endTools, startTool } from './tools.ts';
import { openVisit, recordWork, sessionOf, type Visit } from './visit.ts';

type Event<Type extends SessionEvent['type']> = Extract<SessionEvent, { type: Type }>;

/** A typed command is answered by goald, and starts no turn unless it says so. */
const isGoalCommand = (prompt: string) => /^[/$](goald:)?goal(\s|$)/.test(prompt);

function greet({ store, clock, activities }: Daemon, { id }: Visit): void {
  activities.post(id, { ...greeting(store.state, id, clock.now()), draft: store.state.draft?.draft_id });
}

async function onStart(daemon: Daemon, visit: Visit, { source, env }: Event<'start'>): Promise<SessionReply> {
  const { store, checker } = daemon;
  store.refresh();
  await noticeBranchSwitch(daemon);
  // If this cannot be saved, the session is still told the goal.
  await store.updateQuietly((change) => {
    const session = sessionOf(change, visit);
    if (source === 'clear') succeed(change, session);
    if (source !== 'compact') session.mid_turn = false;
    endLostSessions(daemon, change);
    assignRole(change, session, source !== 'compact');
  }, visit.actor);
  const goal = goalFor(store.state, visit.id);
  if (goal && isWorker(goal, visit.id)) checker.environments.setWorker(env);
  // The greeting says all that the model needs of what happened meanwhile.
  visit.activity.mail = visit.activity.mail.map(({ context: _context, ...letter }) => letter);
  greet(daemon, visit);
  return { notice: [...store.problems.values()].map((problem) => `goald: ${problem}`).join('\n') };
}

/** Everything that shows the session at work: it may take the goal, and any call for silence is over. */
async function atWork(daemon: Daemon, visit: Visit): Promise<void> {
  signOfLife(daemon, visit);
  if (await recordWork(daemon, visit)) greet(daemon, visit);
}

async function onPrompt(daemon: Daemon, visit: Visit, { human, text }: Event<'prompt'>): Promise<SessionReply> {
  const { store, activities } = daemon;
  const isPerson = human && !visit.activity.machinePrompts.some((prompt) => prompt && text.startsWith(prompt));
  const goal = goalFor(store.state, visit.id);
  const hintIsDue = goal?.status === 'blocked' && !goal.allowance.unblock_hinted;
  const notices: string[] = [];
  visit.activity.prompts += 1;
  if (isPerson && (store.state.alarm || hintIsDue)) {
    const user = { ...visit.actor, role: 'user', identified: 'a message typed in the host' } as const;
    const answer = store.update(
      user,
      (change) => {
        const blocked = goalFor(change.state, visit.id);
        if (blocked?.status === 'blocked') blocked.allowance.unblock_hinted = true;
        return silence(change);
      },
      { evenUnsaved: true },
    );
    const alarm = await answer.catch(() => null);
    if (alarm) notices.push(whyItRang(alarm));
    if (hintIsDue) notices.push('The goal stays blocked until you type /goal unblock.');
  }
  if (isPerson) visit.activity.called.clear();
  if (!isGoalCommand(text)) {
    if (!sessionById(store.state, visit.id)?.mid_turn) activities.endAllTools(visit.id);
    await noticeBranchSwitch(daemon);
    await atWork(daemon, visit);
  }
  return { notice: notices.join('\n') };
}

async function onEnd(daemon: Daemon, visit: Visit, { reason }: Event<'end'>): Promise<SessionReply> {
  const { store, activities, meter } = daemon;
  await meter.read(visit.id);
  await store.update(visit.actor, (change) => {
    const session = sessionById(change.state, visit.id);
    if (!session) return;
    const { excused, interrupted, escaped } = visit.activity;
    const wasCutOff = reason === 'other' && (session.mid_turn || excused) && !interrupted && !escaped;
    if (wasCutOff) callUser(daemon, change, session, 'ended', 'The session ended before the goal was met');
    if (reason === 'deleted') deleteSession(change, session);
    else endSession(change, session, reason === 'clear' ? 'clear' : 'exit');
  });
  activities.forget(visit.id);
  return {};
}

async function onAttention(daemon: Daemon, visit: Visit, { cause, detail }: Event<'attention'>): Promise<SessionReply> {
  const { id, activity, caller, actor } = visit;
  if (cause === 'permission') activity.permission ??= { since: daemon.clock.steady(), detail };
  else await endTurnOnError(daemon, { id, host: caller.host, pid: caller.pid }, detail, actor);
  return {};
}

async function onStop(daemon: Daemon, visit: Visit, event: Event<'stop'>): Promise<SessionReply> {
  const { store, activities, checker } = daemon;
  store.refresh();
  await noticeBranchSwitch(daemon);
  if (event.exempt !== 'a subagent') activities.endAllTools(visit.id);
  visit.activity.called.clear();
  await atWork(daemon, visit);
  const goal = goalFor(store.state, visit.id);
  if (goal && isWorker(goal, visit.id)) checker.environments.setWorker(event.env);
  const reply = await handleStop(daemon, visit, event);
  visit.activity.interrupted ||= event.exempt === 'an interrupt' || event.exempt === 'plan mode';
  return reply;
}

async function onHooksOff({ store }: Daemon, visit: Visit, event: Event<'hooks_off'>): Promise<SessionReply> {
  const isAgentsDoing = store.state.goals.some((goal) => isLive(goal) && anyMidTurn(store.state, goal));
  if (!isAgentsDoing) return {};
  const note = `Refused a change to ${event.path} that would turn goald's hooks off. The file still holds it`;
  await store.updateQuietly((change) => change.log(goalFor(change.state, visit.id), 'warning', note), visit.actor);
  return { deny: guarded("the host's hook setup") };
}

async function respond(daemon: Daemon, visit: Visit, event: SessionEvent): Promise<SessionReply> {
  switch (event.type) {
    case 'start':
      return onStart(daemon, visit, event);
    case 'prompt':
      return onPrompt(daemon, visit, event);
    case 'tool_start':
      visit.activity.called.clear();
      await noticeBranchSwitch(daemon);
      await atWork(daemon, visit);
      return { deny: startTool(daemon, visit, event.tool) };
    case 'tool_end':
      visit.activity.called.clear();
      await atWork(daemon, visit);
      await endTools(daemon, visit, event.tools);
      return {};
    case 'stop':
      return onStop(daemon, visit, event);
    case 'attention':
      return onAttention(daemon, visit, event);
    case 'interrupt':
      await interrupt(daemon, visit);
      return {};
    case 'usage':
      void daemon.meter.count(visit.id, [event]);
      return {};
    case 'hooks_off':
      return onHooksOff(daemon, visit, event);
    case 'end':
      return onEnd(daemon, visit, event);
  }
}

/** The events whose reply every host passes on to the model. */
const CARRIES_CONTEXT: ReadonlySet<string> = new Set(['start', 'prompt', 'tool_end']);

export const handleSessionEvent: Handler<'session.event'> = async (daemon, { event, subagent, transcript }, call) => {
  const visit = openVisit(daemon, call);
  const { activity } = visit;
  activity.transcript = transcript ?? activity.transcript;
  activity.lastEvent = event.type;
  const reply = await respond(daemon, visit, event);
  if (event.type === 'tool_end' || event.type === 'stop') daemon.meter.readSoon(visit.id);
  const isCommand = event.type === 'prompt' && isGoalCommand(event.text);
  // A hold says where the goal stands, so at Stop only the user's mail is worth delivering.
  if (subagent || isCommand || !(CARRIES_CONTEXT.has(event.type) || event.type === 'stop')) return reply;
  if (event.type !== 'stop' && event.type !== 'start' && (await daemon.meter.isLosingGoal(visit.id))) {
    daemon.activities.post(visit.id, { context: greeting(daemon.store.state, visit.id, daemon.clock.now()).context });
  }
  const delivered = withMail(daemon, visit, reply);
  return event.type === 'stop' ? { ...delivered, context: undefined } : delivered;
};
