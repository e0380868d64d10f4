import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { MAX, MINUTE } from '../../shared/goal/limits.ts';
import { readyUrl } from '../../shared/goal/ready-url.ts';
import type { Criterion } from '../../shared/goal/schema.ts';
import { UNDER_CHECK } from '../../shared/project/environment.ts';
import { failureSignature, missingIn, tellingLines } from '../../shared/reports/runner-output.ts';
import { clip, formatDuration, shortHash, showCommand } from '../../shared/text.ts';
import { runCommand } from './command.ts';
import type { CommandEnd } from './command-end.ts';
import { type Outcome, withoutRun } from './judge.ts';
import { keepLog } from './logs.ts';
import type { RunContext } from './run-context.ts';

/** Why no check could be run against the server. It stands as the result of each check that needs it. */
export interface ServerFailure {
  outcome: Outcome;
  log?: string;
}

interface Started {
  stop: AbortController;
  ended: ReturnType<typeof runCommand>;
}

const READY_TIMEOUT_MS = MINUTE;
const POLL_MS = 50;
const EXCERPT_BYTES = 900;

const keyOf = ({ cwd, serve, ready }: Criterion) => JSON.stringify([cwd, serve, ready]);

/** The one server that a run of checks has up. Checks that follow each other and name the same server share it. */
export class CheckServer {
  #current: { key: string; started: Started } | undefined;
  /** A server that did not come up is not waited for again in the same run. */
  readonly #failures = new Map<string, ServerFailure>();

  /** Resolves once the criterion's server answers, or with the reason why it does not. */
  async provide(criterion: Criterion, context: RunContext): Promise<ServerFailure | undefined> {
    const key = keyOf(criterion);
    if (!criterion.serve || this.#current?.key === key) return undefined;
    const failure = this.#failures.get(key) ?? (await this.#start(criterion, criterion.serve, context));
    if (failure) this.#failures.set(key, failure);
    return failure;
  }

  /** Ends the server and all that it started, unless one of the checks that run next needs it. */
  async stop(next: Criterion[] = []): Promise<void> {
    const current = this.#current;
    if (!current || next.some((criterion) => keyOf(criterion) === current.key)) return;
    this.#current = undefined;
    current.started.stop.abort();
    await current.started.ended;
  }

  async #start(criterion: Criterion, command: string, context: RunContext): Promise<ServerFailure | undefined> {
    const { runtime, goal, environments, copy, signal, reaper } = context;
    const { isPortTaken, statusAt } = await import('./server-probe.ts');
    await this.stop();
    const approved = await environments.forCommand(goal, command);
    if (approved.whyNot) return { outcome: withoutRun('unknown', approved.whyNot) };
    const env = copy?.env ?? approved.env;
    const url = readyUrl(criterion.ready ?? '', env.PORT);
    // Whatever listens there would be checked in place of this tree.
    if (await isPortTaken(url)) {
      const advice = 'Stop the program that listens there, so that goald can start the server from these files';
      return { outcome: withoutRun('unknown', `the port of ${url.origin} is already taken. ${advice}`) };
    }

    const root = copy?.root ?? runtime.paths.root;
    const [stop, waiting] = [new AbortController(), new AbortController()];
    const ended = runCommand(copy?.relocate(command) ?? command, {
      cwd: resolve(root, criterion.cwd),
      env: { ...env, [UNDER_CHECK]: root },
      signal: AbortSignal.any([signal, stop.signal]),
      clock: runtime.clock,
      reaper,
      timeoutMs: MAX.durationMs,
      lowPriority: false,
      mayNeedCleanUp: true,
      staysUp: true,
    });
    const started = { stop, ended };
    this.#current = { key: keyOf(criterion), started };
    const onEnd = () => {
      waiting.abort();
      // The next check starts a server that has crashed anew.
      if (this.#current?.started === started) this.#current = undefined;
    };
    ended.then(onEnd, onEnd);

    const patienceMs = criterion.timeout_ms ?? READY_TIMEOUT_MS;
    const cancelTimer = runtime.clock.after(patienceMs, () => waiting.abort('late'));
    let status: number | undefined;
    while (!waiting.signal.aborted && !isReady(status)) {
      status = (await statusAt(url, waiting.signal)) ?? status;
      if (!isReady(status)) await delay(POLL_MS);
    }
    cancelTimer();
    if (isReady(status)) return undefined;

    await this.stop();
    const { end, text } = await ended;
    const answer = status ? `answered with status ${status}` : 'did not answer';
    const lateness = `was not ready after ${formatDuration(patienceMs, 'exact')}: ${url.href} ${answer}`;
    const output = await runtime.secrets.mask(text);
    return {
      outcome: outcomeOf(command, waiting.signal.reason === 'late' ? lateness : end, output),
      log: output ? keepLog(context, `${criterion.id}.server`, output) : undefined,
    };
  }
}

/** A page that asks for a sign-in shows that the server is up. One that is missing or broken does not. */
const isReady = (status: number | undefined) => status !== undefined && status < 404;

/** A server that exits with an error has failed by its own code, which the agent can mend. */
function outcomeOf(command: string, end: CommandEnd | string, output: string): Outcome {
  const server = `the server \`${clip(showCommand(command), 100)}\``;
  const shown = { excerpt: tellingLines(output, EXCERPT_BYTES), signature: shortHash(failureSignature(output)) };
  if (typeof end === 'string') return { ...withoutRun('unknown', `${server} ${end}`), ...shown };
  if (end.kind === 'no_answer') {
    const missing = end.missingProgram ? { missing: { kind: 'program', name: end.missingProgram } as const } : {};
    return { ...withoutRun('unknown', `${server} could not start: ${end.why}`), ...shown, ...missing };
  }
  const missing = missingIn(output);
  const kind = /EADDRINUSE|address already in use/i.test(output) ? 'unknown' : 'unmet';
  const reason = `${server} ended with exit ${end.code} before it was ready`;
  return { ...withoutRun(kind, reason), ...shown, ...(missing && { missing }) };
}
