import { mkdirSync, writeFileSync } from 'node:fs';
import { MINUTE } from '../../shared/goal/limits.ts';
import { isSnoozed } from '../../shared/goal/queries.ts';
import { hasReviewer } from '../../shared/goal/reviewer.ts';
import type { Goal, Host } from '../../shared/goal/schema.ts';
import { turnPrompt } from '../../shared/goal/wording/run.ts';
import { programFile } from '../../shared/processes/programs.ts';
import { RUN, withoutHost } from '../../shared/project/environment.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { Status } from '../../shared/rpc/methods.ts';
import { runFolder } from '../../shared/runs/files.ts';
import { addDollars, dollarsLeft, hostOf, type Run } from '../../shared/runs/run.ts';
import { withVariables } from '../../shared/runs/variables.ts';
import { shellWord } from '../../shared/shell/quote.ts';
import { clip, oneLine, plain } from '../../shared/text.ts';
import type { Spending, TurnEnd, TurnRequest, TurnWatcher } from '../agents/turn.ts';
import { call } from '../connection/client.ts';
import { followStatus, readStatus } from '../connection/status.ts';
import { offerReviews } from '../reviewer/offer.ts';
import { afterTurn, type Consequence } from './after-turn.ts';
import { takeCommandTurn } from './command-agent.ts';
import { daemonOf, daemonOfAgent } from './daemons.ts';
import { renewMark } from './marks.ts';
import { park } from './next-step.ts';
import type { Queue } from './queue.ts';

/** From the agent's first tool call. By then its hooks have had several chances. */
const REPORT_IN_MS = MINUTE / 2;

const hasReportedIn = (run: Run, status: Status | undefined) =>
  !!status?.sessions.some(({ heard, host }) => heard && host === hostOf(run));

const unheard = (run: Run) =>
  park(
    'failed',
    `${hostOf(run)} never reported in, so nothing held it to the goal. See that its settings allow hooks`,
    'resume',
  );

/** The agent is told to run `goalctl`, which the user may have started by a path or through npx. */
function provideGoalctl(folder: string): string {
  mkdirSync(folder, { recursive: true });
  const script = `#!/bin/sh\nexec ${shellWord(process.execPath)} ${shellWord(programFile('goalctl'))} "$@"\n`;
  writeFileSync(`${folder}/goalctl`, script, { mode: 0o755 });
  return folder;
}

function environmentOf(queue: Queue, run: Run, goal: Goal): Env {
  const env = withVariables(queue.envOf(run), goal.run?.variables ?? {});
  const PATH = `${provideGoalctl(`${runFolder(queue.paths, run.id)}/bin`)}:${env.PATH}`;
  return { ...env, PATH, [RUN]: run.id, ...(run.port && { PORT: String(run.port) }) };
}

function requestOf(queue: Queue, run: Run, goal: Goal, hold: string | undefined): Omit<TurnRequest, 'mark'> {
  const { agent, session } = run;
  const folder = runFolder(queue.paths, run.id);
  const turn = { isResumed: !!session, isOnHost: 'host' in agent, hold, lastSession: run.last_session ?? undefined };
  mkdirSync(`${folder}/host`, { recursive: true });
  return {
    folder: run.root,
    spare: `${folder}/host`,
    title: clip(oneLine(run.statement), 80),
    prompt: turnPrompt(goal, turn),
    session: session?.id,
    model: 'host' in agent ? agent.model : undefined,
    isConfined: 'host' in agent && agent.is_confined,
    maxCostUsd: dollarsLeft(run, queue.runs),
    usedBefore: { tokens: session?.tokens ?? 0, costUsd: session?.cost_usd ?? null },
    env: environmentOf(queue, run, goal),
  };
}

/** Stores a turn's session and spending as they come, so that a kill loses neither. */
function recorderOf(queue: Queue, run: Run): Pick<TurnWatcher, 'onSession' | 'onSpending'> {
  const before = { tokens: run.tokens, cost_usd: run.cost_usd };
  const sessionBefore = { tokens: run.session?.tokens ?? 0, cost_usd: run.session?.cost_usd ?? null };
  const plus = (used: typeof before, { tokens, costUsd }: Spending) => ({
    tokens: used.tokens + tokens,
    cost_usd: addDollars(used.cost_usd, costUsd),
  });
  return {
    onSession: (id) => queue.record(run, { session: { ...sessionBefore, ...run.session, id } }),
    onSpending(spending) {
      const session = run.session && { id: run.session.id, ...plus(sessionBefore, spending) };
      queue.record(run, { ...plus(before, spending), session });
    },
  };
}

async function takeHostTurn(
  queue: Queue,
  run: Run,
  host: Host,
  request: TurnRequest,
  watcher: TurnWatcher,
): Promise<TurnEnd | 'unheard'> {
  const daemon = daemonOf(queue, run);
  const over = new AbortController();
  let status: Status | undefined;
  let patience: NodeJS.Timeout | undefined;
  const follow = async () => {
    for await (status of followStatus(daemon, undefined, over.signal)) {
      const shown = status.verifying ? 'verifying' : 'working';
      if (shown !== run.state && status.goal?.status === 'active')
        queue.record(run, { state: shown, reason: status.verifying ?? WORKING });
    }
  };
  const following = follow().catch(() => {});
  // Ahead of the agent's hooks, from which a host may withhold its sign-in.
  const goal = queue.goalOf(run);
  if (goal && hasReviewer(goal)) void offerReviews(daemon, { model: () => request.model }, over.signal);
  const { takeTurn, serveTools } = await import('./host-turn.ts');
  const client = { host, cwd: run.root, env: { ...withoutHost(request.env), [RUN]: run.id } };
  const toolSocket = await serveTools(queue.paths.runner.runtime, client, over.signal);
  const end = await takeTurn(
    host,
    { ...request, toolSocket },
    {
      ...watcher,
      signal: AbortSignal.any([watcher.signal, over.signal]),
      isWaitingForGoald: () => !!status?.evaluating,
      isSnoozed: () => !!status?.goal && isSnoozed(status.goal, Date.now()),
      onActivity(activity) {
        watcher.onActivity(activity);
        if (activity.kind === 'tool')
          patience ??= setTimeout(() => hasReportedIn(run, status) || over.abort(), REPORT_IN_MS);
      },
    },
  );
  const wasCutShort = over.signal.aborted;
  clearTimeout(patience);
  over.abort();
  await following;
  return wasCutShort || (end.kind === 'finished' && !hasReportedIn(run, await readStatus(daemon))) ? 'unheard' : end;
}

export const WORKING = 'The agent is at work';

/** Starts the agent once, and waits until it has ended. `hold`: what the last verdict has to tell it. */
export async function takeOneTurn(
  queue: Queue,
  run: Run,
  hold: string | undefined,
  signal: AbortSignal,
): Promise<Consequence> {
  const goal = queue.goalOf(run);
  if (goal?.status !== 'active') return { changes: {} };
  const mark = await renewMark(queue, run, { state: 'working', reason: WORKING, attempts: run.attempts + 1 });
  const request = { ...requestOf(queue, run, goal, hold), mark };
  const watcher: TurnWatcher = {
    ...recorderOf(queue, run),
    signal,
    onActivity: ({ kind, text }) => queue.log.add(run.id, kind, text),
    isWaitingForGoald: () => false,
  };
  const end =
    'command' in run.agent
      ? await takeCommandTurn(run.agent.command, daemonOfAgent(queue, run), request, watcher)
      : await takeHostTurn(queue, run, run.agent.host, request, watcher);
  run.mark = null;
  if (end === 'unheard') return { changes: { refusal: unheard(run).reason }, parking: unheard(run) };
  if (end.kind !== 'finished') await call(daemonOf(queue, run), 'run.release', {}, { repeatable: true });
  const said =
    'detail' in end ? { ...end, detail: clip(plain(await queue.secrets.mask(end.detail)).trim(), 600) } : end;
  return afterTurn(run, said, Date.now());
}
