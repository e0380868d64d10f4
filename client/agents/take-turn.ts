import { messageOf } from '../../shared/errors.ts';
import type { Host } from '../../shared/goal/schema.ts';
import { SKIP_HOOKS } from '../../shared/project/environment.ts';
import { projectPaths } from '../../shared/project/paths.ts';
import type { InstallTarget } from '../setup/host-setup.ts';
import { findOnPath, installTargetOf } from '../setup/install-target.ts';
import { newAccount } from './account.ts';
import type { Launch } from './agent.ts';
import { AGENTS } from './agents.ts';
import { notInstalled } from './readiness.ts';
import { runAgent } from './run-agent.ts';
import type { TurnEnd, TurnRequest, TurnWatcher } from './turn.ts';
import { endOf } from './turn-end.ts';
import { TICK_MS, TurnMonitor } from './turn-monitor.ts';

/** goald as a turn is given it. Only these hooks clear the variable that makes goald's hooks do nothing. */
function goaldFor({ folder, env }: TurnRequest): InstallTarget {
  const target = installTargetOf({ paths: projectPaths(folder, env), env });
  return { ...target, launcher: (...words) => `unset ${SKIP_HOOKS}; ${target.launcher(...words)}` };
}

async function superviseTurn(host: Host, launch: Launch, request: TurnRequest, watcher: TurnWatcher): Promise<TurnEnd> {
  const agent = AGENTS[host];
  const { howToSignIn = '' } = agent;
  const account = newAccount(request.usedBefore);
  const monitor = new TurnMonitor(watcher, { maxCostUsd: request.maxCostUsd, howToSignIn });
  const ended = new AbortController();
  const endIf = (end: TurnEnd | undefined) => end && ended.abort(end);
  const timer = setInterval(() => endIf(monitor.afterTick(account)), TICK_MS);
  const signal = AbortSignal.any([watcher.signal, ended.signal]);
  const failure = await runAgent(agent, launch, {
    cwd: request.folder,
    env: { ...request.env, [SKIP_HOOKS]: '1' },
    mark: request.mark,
    signal,
    account,
    onEvent: () => endIf(monitor.afterEvent(account)),
  }).finally(() => clearInterval(timer));
  if (signal.aborted) return signal.reason === ended.signal.reason ? ended.signal.reason : { kind: 'stopped' };
  const circumstances = { now: Date.now(), howToSignIn };
  if (account.error) return endOf(account.error, circumstances);
  if (!failure) return { kind: 'finished' };
  // A host that cannot start says why on stderr. Later, that may also hold the agent's words.
  return account.session ? { kind: 'interrupted', detail: failure } : endOf({ detail: failure }, circumstances);
}

/** Starts the host once. When this resolves, no process of the agent is left. */
export async function takeTurn(host: Host, request: TurnRequest, watcher: TurnWatcher): Promise<TurnEnd> {
  const agent = AGENTS[host];
  if (!findOnPath(agent.program, request.env)) return { kind: 'refused', detail: notInstalled(host) };
  if (!agent.launchWorking) return { kind: 'refused', detail: `goald cannot start ${host} yet.` };
  try {
    return await superviseTurn(host, await agent.launchWorking(request, goaldFor(request)), request, watcher);
  } catch (error) {
    return { kind: 'refused', detail: `${agent.program} could not be started: ${messageOf(error)}` };
  }
}
