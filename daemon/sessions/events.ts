import { greeting } from '../../shared/goal/greeting.ts';
import { silence } from '../../shared/goal/lifecycle.ts';
import { anyMidTurn, goalFor, isLive, isWorker, sessionById } from '../../shared/goal/queries.ts';
import { howToContinue, whyItRang } from '../../shared/goal/why-it-rang.ts';
import { guarded } from '../../shared/goal/wording/refusals.ts';
import { assignRole, deleteSession, endSession } from '../../shared/goal/workers.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { Notice, SessionEvent, SessionReply } from '../../shared/rpc/events.ts';
import type { Params } from '../../shared/rpc/methods.ts';
import { tellAll } from '../../shared/rpc/notices.ts';
import type { Environments } from '../checks/environments.ts';
import { profileOf } from '../hosts/hosts.ts';
import type { Call } from '../runtime/handlers.ts';
import { isWorkerMove } from '../workspace/actions.ts';
import { wasInterrupted } from './activity.ts';
import { withinHoldLimit } from './hold-limit.ts';
import { type EventOf, type HookCall, inheritRole, storedSession } from './hook-call.ts';
import type { Outbox } from './outbox.ts';
import { noteWorktree } from './place.ts';
import { Stop, type StopParts } from './stop.ts';
import { callsAmong, endTools, startTool, type ToolParts } from './tools.ts';

interface Parts extends StopParts, ToolParts {
  environments: Environments;
  outbox: Outbox;
  /** Whether the host should ring its terminal, because no audio player works. */
  takeBell(): boolean;
}

/** The events whose reply every host passes on to the model. */
const CARRIES_CONTEXT: ReadonlySet<string> = new Set(['start', 'prompt', 'tool_end']);

/** A typed command is answered by goald, and starts no turn unless it says so. */
const isGoalCommand = (prompt: string) => /^[/$](goald:)?goal(\s|$)/.test(prompt);

/** Answers the hooks of every host. */
export class SessionEvents {
  readonly #parts: Parts;
  /** The last hold of a run's agent, until the agent shows that it has read it. */
  #unreadHold: string | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async handle({ event, subagent, transcript }: Params<'session.event'>, call: Call): Promise<SessionReply> {
    const { tracker, meter, outbox, takeBell } = this.#parts;
    const hook = tracker.openHookCall(call);
    const { id, activity } = hook;
    if (transcript && transcript !== activity.transcript?.path) {
      activity.transcript = { path: transcript, endsInInterrupt: false };
    }
    activity.lastEvent = event.type;
    // A Stop needs to know before it answers. Any other event may be the one that makes the session a worker.
    if (!subagent && event.type === 'stop') noteWorktree(this.#parts, hook, event);
    const reply = await this.#respond(hook, event);
    if (!subagent) noteWorktree(this.#parts, hook, event);
    if (event.type === 'tool_end' || event.type === 'stop') meter.readSoon(id);
    const isCommand = event.type === 'prompt' && isGoalCommand(event.text);
    if (subagent || isCommand || !(CARRIES_CONTEXT.has(event.type) || event.type === 'stop')) return reply;
    if (event.type !== 'stop' && event.type !== 'start' && (await meter.isLosingGoal(id))) this.#remind(id);
    if (event.type === 'stop' ? reply.hold : event.type !== 'start') tracker.dropWake(id);
    const delivered = { ...outbox.deliver(id, reply), bell: takeBell() || undefined };
    // A hold already says where the goal stands, so a Stop delivers only the messages for the user.
    return event.type === 'stop' ? { ...delivered, context: undefined } : delivered;
  }

  takeUnreadHold(): string | undefined {
    const hold = this.#unreadHold;
    this.#unreadHold = undefined;
    return hold;
  }

  async #respond(hook: HookCall, event: SessionEvent): Promise<SessionReply> {
    const { tracker, meter } = this.#parts;
    switch (event.type) {
      case 'start':
        return this.#onStart(hook, event);
      case 'prompt':
        return this.#onPrompt(hook, event);
      case 'tool_start':
        hook.activity.reported.clear();
        await this.#atWork(hook);
        return startTool(this.#parts, hook, event);
      case 'tool_end':
        hook.activity.reported.clear();
        await this.#atWork(hook, () => callsAmong(this.#parts, hook, event.tools).some(isWorkerMove));
        endTools(this.#parts, hook, event.tools);
        return {};
      case 'tools_over':
        this.#parts.actions.endAll(hook.id);
        return {};
      case 'stop':
        return this.#onStop(hook, event);
      case 'attention':
        return this.#onAttention(hook, event);
      case 'interrupt':
        await tracker.interrupt(hook.id);
        return {};
      case 'compaction':
        this.#remind(hook.id);
        return {};
      case 'usage':
        void meter.count(hook.id, [event]);
        return {};
      case 'hooks_off':
        return this.#onHooksOff(hook, event);
      case 'end':
        return this.#onEnd(hook, event);
    }
  }

  #greet({ id }: HookCall): void {
    const { runtime, store, outbox } = this.#parts;
    outbox.add(id, { ...greeting(store.state, id, runtime.clock.now()), draft: store.state.draft?.draft_id });
  }

  /** Tells the model the goal again, and the user nothing. */
  #remind(id: string): void {
    const { runtime, store, outbox } = this.#parts;
    outbox.add(id, { context: greeting(store.state, id, runtime.clock.now()).context });
  }

  /** For every event that shows the session at work: it may take the goal, and it may have switched the branch. */
  async #atWork(hook: HookCall, endsWorkerCommand?: () => boolean): Promise<void> {
    const { tracker, verifier, actions } = this.#parts;
    if (hook.actor.run) this.#unreadHold = undefined;
    const isNewToGoal = await tracker.recordWork(hook);
    await verifier.followBranch(actions.mayWorkerMoveHead || endsWorkerCommand?.());
    if (isNewToGoal) this.#greet(hook);
  }

  async #offerEnvironment({ id }: HookCall, env: Env | undefined): Promise<void> {
    const goal = goalFor(this.#parts.store.state, id);
    if (env && goal && isWorker(goal, id)) await this.#parts.environments.offerWorkers(goal, env);
  }

  async #onStart(hook: HookCall, { source, env }: EventOf<'start'>): Promise<SessionReply> {
    const { store, verifier, tracker, outbox } = this.#parts;
    store.refresh();
    await verifier.followBranch();
    // If this cannot be saved, the session is still told the goal.
    await store.updateQuietly((change) => {
      const session = storedSession(change, hook);
      if (source === 'clear') inheritRole(change, session);
      if (source !== 'compact') session.mid_turn = false;
      tracker.endLostSessions(change);
      assignRole(change, session, source !== 'compact');
    }, hook.actor);
    await this.#offerEnvironment(hook, env);
    outbox.dropContext(hook.id);
    this.#greet(hook);
    return { notice: [...store.problems.values()].map((problem) => `goald: ${problem}`).join('\n') };
  }

  async #onPrompt(hook: HookCall, event: EventOf<'prompt'>): Promise<SessionReply> {
    const { store, actions } = this.#parts;
    const { id, activity } = hook;
    const { text } = event;
    activity.promptCount += 1;
    const notices = (await this.#isFromPerson(hook, event)) ? await this.#onPersonPresent(hook) : [];
    if (!isGoalCommand(text)) {
      if (!sessionById(store.state, id)?.mid_turn) actions.endAll(id);
      await this.#atWork(hook);
    }
    return tellAll(notices);
  }

  async #isFromPerson({ activity, caller, actor }: HookCall, { human, headless, hook_pid, text }: EventOf<'prompt'>) {
    if (!human || headless || actor.run || activity.machinePrompts.some((prompt) => prompt && text.startsWith(prompt)))
      return false;
    // Looking at a process takes time, which only an alarm is worth.
    if (!hook_pid || this.#parts.store.state.alarms.length === 0) return true;
    const isHeadless = profileOf(caller.host).isHeadless?.(hook_pid);
    return !(await isHeadless?.catch(() => false));
  }

  /** A person has typed, so the alarm has done its job. Gives what that person should be told. */
  async #onPersonPresent({ id, activity, actor }: HookCall): Promise<Notice[]> {
    const { store } = this.#parts;
    const goal = goalFor(store.state, id);
    const isHintDue = goal?.status === 'blocked' && !goal.allowance.unblock_hinted;
    activity.reported.clear();
    if (store.state.alarms.length === 0 && !isHintDue) return [];
    const user = { ...actor, role: 'user', identified: 'a message typed in the host' } as const;
    const silenced = store.update(
      user,
      (change) => {
        const blocked = goalFor(change.state, id);
        if (blocked?.status === 'blocked') blocked.allowance.unblock_hinted = true;
        return silence(change);
      },
      { evenUnsaved: true },
    );
    const alarms = await silenced.catch(() => []);
    const hint =
      goal?.blocked_kind === 'review' ? howToContinue(goal) : 'The goal stays blocked until you type /goal unblock.';
    return [
      ...alarms.map((alarm) => ({ kind: alarm.kind, text: whyItRang(alarm) })),
      ...(isHintDue ? [{ kind: 'other', text: hint } as const] : []),
    ];
  }

  async #onStop(hook: HookCall, event: EventOf<'stop'>): Promise<SessionReply> {
    const { store, actions } = this.#parts;
    store.refresh();
    hook.activity.reported.clear();
    await this.#atWork(hook);
    if (event.exempt !== 'a subagent') actions.endAll(hook.id);
    await this.#offerEnvironment(hook, event.env);
    const stop = new Stop(this.#parts, hook, event);
    const reply = await stop.reply();
    if (hook.actor.run && !stop.isUnfinished) this.#unreadHold = reply.hold;
    if (event.exempt === 'an interrupt' || event.exempt === 'plan mode') hook.activity.phase = { kind: 'interrupted' };
    return withinHoldLimit(this.#parts, hook, event, reply);
  }

  async #onAttention(hook: HookCall, event: EventOf<'attention'>): Promise<SessionReply> {
    const { runtime, tracker, meter } = this.#parts;
    const { id, activity, caller, actor } = hook;
    if (event.cause === 'api_error') {
      await meter.read(id);
      const response = event.response ?? activity.transcript?.endsInError?.response;
      await tracker.endTurnOnError({ id, host: caller.host, pid: caller.pid }, { ...event, response }, actor);
      meter.readSoon(id);
    } else if (activity.phase.kind === 'working' || activity.phase.kind === 'stopped') {
      const what =
        event.cause === 'question' ? 'The agent asks in its window:' : 'A permission prompt waits for your answer.';
      activity.phase = { kind: 'asking', since: runtime.clock.steady(), reason: `${what} ${event.detail}` };
    }
    return {};
  }

  async #onHooksOff({ id, actor }: HookCall, { path }: EventOf<'hooks_off'>): Promise<SessionReply> {
    const { store } = this.#parts;
    const isAgentsDoing = store.state.goals.some((goal) => isLive(goal) && anyMidTurn(store.state, goal));
    if (!isAgentsDoing) return {};
    const note = `Refused a change to ${path} that would turn goald's hooks off. The file still holds it`;
    await store.updateQuietly((change) => change.log(goalFor(change.state, id), 'warning', note), actor);
    return { deny: guarded("the host's hook setup") };
  }

  async #onEnd({ id, activity, actor }: HookCall, { reason, error }: EventOf<'end'>): Promise<SessionReply> {
    const { store, tracker, meter } = this.#parts;
    await meter.readLast(id);
    if (error && sessionById(store.state, id)?.mid_turn) await tracker.endTurnOnError({ id }, { detail: error }, actor);
    await store.update(actor, (change) => {
      const session = sessionById(change.state, id);
      if (!session) return;
      const isWaiting = activity.phase.kind === 'stopped' && activity.phase.isWaiting;
      const wasCutOff = reason === 'other' && (session.mid_turn || isWaiting) && !wasInterrupted(activity);
      if (wasCutOff) tracker.callUser(change, session, 'ended', 'The session ended before the goal was met');
      if (reason === 'deleted') deleteSession(change, session);
      else endSession(change, session, reason === 'clear' ? 'clear' : 'exit');
    });
    tracker.forget(id);
    return {};
  }
}
