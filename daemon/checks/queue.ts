import { awaitLease, type Lease } from '../../shared/election.ts';
import { queuePaths } from '../../shared/runs/paths.ts';
import { Serial } from '../../shared/serial.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { ToolCall } from '../workspace/actions.ts';
import type { AgentTestRuns } from './agent-runs.ts';

/** `ahead`: nobody waits for the results. `first`: they are the start of a goal. */
export type Purpose = 'ahead' | 'first' | 'awaited';

/** Some checks that run together: a round in the project, or a run in a scratch copy. */
export interface Run {
  purpose: Purpose;
  /** Aborts when the run is cancelled. */
  signal: AbortSignal;
  /** The command under way, if interrupting it could do harm. */
  unsafeCommand: string | undefined;
  /** Ends the run as soon as that does no harm. */
  cancelSafely(): void;
}

/** How long a session's first change waits for the round that judges the start. */
const FIRST_ROUND_WAIT_MS = 20_000;
/** Codex and Gemini CLI give a hook a minute, and then let the tool run. */
const ACTION_WAIT_MS = 50_000;

/** Runs checks one run at a time, and keeps them and the agents' actions from harming each other. */
export class RunQueue {
  readonly #runtime: Runtime;
  readonly #agentRuns: AgentTestRuns;
  readonly #isForRun: () => boolean;
  readonly #serial = new Serial();
  readonly #firstRounds = new Set<Promise<unknown>>();
  /** The actions that wait for the current run. They go before the next run. */
  readonly #waitingActions = new Set<Promise<unknown>>();
  #current: { run: Run; ended: Promise<unknown> } | undefined;

  /** `isForRun`: a run works here, and other runs may have checks of their own in other worktrees. */
  constructor(runtime: Runtime, agentRuns: AgentTestRuns, isForRun: () => boolean) {
    this.#isForRun = isForRun;
    this.#runtime = runtime;
    this.#agentRuns = agentRuns;
  }

  get idle(): Promise<void> {
    return this.#serial.idle;
  }

  /**
   * Calls `work` once no other run and no agent's test run is under way. `work` is told whether it had to wait, since
   * the files may then have changed. It is also called if the run was cancelled meanwhile.
   */
  add<Value>(run: Run, patienceMs: number, work: (hasWaited: boolean) => Promise<Value>): Promise<Value> {
    let hasWaited = !!this.#current;
    return this.#serial.run(async () => {
      const lease = await this.#awaitOtherWorktrees(run);
      hasWaited ||= !!lease;
      const deadline = this.#runtime.clock.steady() + patienceMs;
      do {
        hasWaited ||= this.#waitingActions.size > 0;
        await Promise.all(this.#waitingActions);
        hasWaited = (await this.#agentRuns.awaitEnd(run.signal, deadline)) || hasWaited;
      } while (this.#waitingActions.size > 0);
      const result = work(hasWaited).finally(() => {
        this.#current = undefined;
        lease?.release();
      });
      this.#current = { run, ended: result.catch(() => {}) };
      return result;
    });
  }

  /** Has the sessions' next change wait a while for this work, which judges the start of a goal. */
  protectFirstRound(work: Promise<unknown>): void {
    const ended = work.catch(() => {}).finally(() => this.#firstRounds.delete(ended));
    this.#firstRounds.add(ended);
  }

  /**
   * Waits until the tool call and the checks cannot harm each other, and then calls `begin`. If that takes too long, it
   * gives the reason why the call cannot be made yet.
   */
  async admit(call: ToolCall, signal: AbortSignal, begin: () => void): Promise<string | undefined> {
    const deadline = this.#runtime.clock.steady() + ACTION_WAIT_MS;
    if (call.kind !== 'read' && this.#firstRounds.size > 0) {
      await this.#wait(Promise.all(this.#firstRounds), FIRST_ROUND_WAIT_MS, signal);
      if (!signal.aborted) this.#firstRounds.clear();
    }
    const admission = this.#admit(call, deadline, signal, begin);
    this.#waitingActions.add(admission);
    return admission.finally(() => this.#waitingActions.delete(admission));
  }

  /** A repository's runs may share a database or a fixed port, so their checks take turns. */
  async #awaitOtherWorktrees({ signal }: Run): Promise<Lease | undefined> {
    const queue = this.#isForRun() && queuePaths(this.#runtime.paths.root, this.#runtime.env);
    return queue ? awaitLease(queue.checks, signal) : undefined;
  }

  async #admit(call: ToolCall, deadline: number, signal: AbortSignal, begin: () => void) {
    const current = call.kind === 'read' ? undefined : this.#current;
    if (current && !signal.aborted && this.#makeWay(current.run, call)) {
      const hasEnded = await this.#wait(current.ended, deadline - this.#runtime.clock.steady(), signal);
      if (!hasEnded) return current.run.unsafeCommand ?? 'the checks';
    }
    if (!signal.aborted) begin();
    return undefined;
  }

  /** Cancels the run if the call has priority, and says whether the call must wait for the run to end. */
  #makeWay(run: Run, call: ToolCall): boolean {
    // The start will be judged on a scratch copy instead.
    if (run.purpose === 'first') run.purpose = 'ahead';
    const isTestRun = !!call.line && this.#agentRuns.isTestRun(call.line);
    // An edit cancels a run later, and only if it turns out to touch the run's inputs.
    const cancels = run.purpose === 'ahead' ? call.kind === 'command' : isTestRun && call.byWorker;
    if (cancels || (run.unsafeCommand && run.purpose === 'ahead')) run.cancelSafely();
    return cancels || isTestRun || !!run.unsafeCommand || (run.signal.aborted && call.kind === 'command');
  }

  /** Says whether the work ended in time. */
  #wait(work: Promise<unknown>, ms: number, signal: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const finish = (hasEnded: boolean) => {
        cancelTimer();
        signal.removeEventListener('abort', giveUp);
        resolve(hasEnded);
      };
      const giveUp = () => finish(false);
      const cancelTimer = this.#runtime.clock.after(ms, giveUp);
      signal.addEventListener('abort', giveUp);
      void work.then(() => finish(true));
    });
  }
}
