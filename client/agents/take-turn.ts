import { isGoalError, messageOf } from '../../shared/errors.ts';
import type { Host } from '../../shared/goal/schema.ts';
import { SKIP_HOOKS } from '../../shared/project/environment.ts';
import { findOnPath } from '../setup/install-target.ts';
import { newAccount } from './account.ts';
import type { Agent } from './agent.ts';
import { AGENTS } from './agents.ts';
import { goaldFor } from './goald-settings.ts';
import { removePlaceholders } from './placeholders.ts';
import { notInstalled } from './readiness.ts';
import { runAgent } from './run-agent.ts';
import { transcriptFollower } from './transcript-follower.ts';
import type { TurnEnd, TurnRequest, TurnWatcher } from './turn.ts';
import { endOf } from './turn-end.ts';
import { TICK_MS, TurnMonitor } from './turn-monitor.ts';

/** Hosts, and goald's own hooks, take a prompt that starts with one of these signs for a command. */
const asText = (prompt: string) => (/^\s*[/$!]/.test(prompt) ? `Your task:\n${prompt}` : prompt);

async function superviseTurn(agent: Agent, request: TurnRequest, watcher: TurnWatcher): Promise<TurnEnd> {
  const { howToSignIn } = agent;
  const launch = await agent.launchWorking({ ...request, prompt: asText(request.prompt) }, goaldFor(request));
  const account = newAccount(request.usedBefore);
  const monitor = new TurnMonitor(watcher, { maxCostUsd: request.maxCostUsd, howToSignIn });
  const followTranscript = transcriptFollower(launch.transcript, account, request.session);
  const tidy = () => removePlaceholders(launch.placeholders?.() ?? [], request);
  const ended = new AbortController();
  const signal = AbortSignal.any([watcher.signal, ended.signal]);
  const endIf = (end: TurnEnd | undefined) => end && ended.abort(end);
  const timer = setInterval(() => void followTranscript().then(() => endIf(monitor.afterTick(account))), TICK_MS);
  // A runner that was killed has not tidied.
  tidy();
  const failure = await runAgent(agent, launch, {
    cwd: request.folder,
    env: { ...request.env, [SKIP_HOOKS]: '1' },
    mark: request.mark,
    signal,
    account,
    onEvent: () => endIf(monitor.afterEvent(account)),
  }).finally(() => clearInterval(timer));
  tidy();
  const cause = await followTranscript();
  monitor.tell(account);

  if (signal.aborted && signal.reason !== ended.signal.reason) return { kind: 'stopped' };
  const verdict: TurnEnd | undefined = ended.signal.reason;
  if (verdict && verdict.kind !== 'finished') return verdict;
  const circumstances = { now: Date.now(), howToSignIn };
  if (account.error) return endOf({ response: cause?.response, ...account.error }, circumstances);
  if (verdict || !failure) return { kind: 'finished' };
  // A host that cannot start says why on stderr. Later, that may also hold the agent's words.
  return account.session ? { kind: 'interrupted', detail: failure } : endOf({ detail: failure }, circumstances);
}

/** Starts the host once. When this resolves, no process of the agent is left. */
export async function takeTurn(host: Host, request: TurnRequest, watcher: TurnWatcher): Promise<TurnEnd> {
  const agent = AGENTS[host];
  if (!findOnPath(agent.program, request.env)) return { kind: 'refused', detail: notInstalled(host) };
  return superviseTurn(agent, request, watcher).catch((error) => ({
    // Bad settings are the user's to mend. Anything else, such as a host that was slow to answer, may pass.
    kind: isGoalError(error) ? 'refused' : 'interrupted',
    detail: `${agent.program} could not be started: ${messageOf(error)}`,
  }));
}
