import { existsSync } from 'node:fs';
import { isGoalError, messageOf } from '../../shared/errors.ts';
import { needsDaemon } from '../../shared/goal/queries.ts';
import { hasReviewer } from '../../shared/goal/reviewer.ts';
import type { Host } from '../../shared/goal/schema.ts';
import { NO_GOAL, OFFER_GOAL } from '../../shared/goal/wording/briefing.ts';
import { UNDER_CHECK } from '../../shared/project/environment.ts';
import { readStateInStep } from '../../shared/project/in-step.ts';
import { followMove } from '../../shared/project/moved.ts';
import type { Env, Paths } from '../../shared/project/paths.ts';
import type { SessionReply } from '../../shared/rpc/events.ts';
import type { Caller, ParamsInput } from '../../shared/rpc/methods.ts';
import { tell } from '../../shared/rpc/notices.ts';
import type { Offer } from '../reviewer/offer.ts';
import { BRIEF_SILENCE_MS, type Connection, call } from './client.ts';
import { goalOfMainWorktree, projectAt, projectOfAgent } from './project.ts';

/** A host's session, as its adapter knows it. */
export interface HostSession {
  /** Unset for a program that goald does not know, which runs another host's hooks. */
  host?: Host;
  id: string;
  pid?: number;
  cwd: string;
  /** Where the host was started, if it says. The agent may have moved out of the project since. */
  startedIn?: string;
  env: Env;
  node?: string;
  /** For the reviewer, which a Stop may have to start. */
  offer?: Offer;
}

export type Report = ParamsInput<'session.event'>;

function projectOf({ host, id, cwd, startedIn, env }: HostSession, isForNewGoal: boolean): Paths {
  const here = projectAt(startedIn && !existsSync(cwd) ? startedIn : cwd, env);
  if (existsSync(here.live)) return here;
  const home = startedIn && startedIn !== cwd && existsSync(startedIn) ? projectAt(startedIn, env) : undefined;
  if (home && existsSync(home.live)) return home;
  return isForNewGoal ? here : projectOfAgent(here, cwd, env, { host, session: id });
}

/** A new goal that is typed in a worktree is that worktree's own. */
export function connectionOf(session: HostSession, via: Caller['via'], { isForNewGoal = false } = {}): Connection {
  const { host, id, pid, cwd, env, node } = session;
  return { paths: projectOf(session, isForNewGoal), env, node, caller: { via, host, session: id, pid, cwd } };
}

function greetingWithNoGoal({ paths, caller, env }: Connection): SessionReply {
  const main = goalOfMainWorktree(paths, caller.cwd ?? paths.root, env);
  const elsewhere = main ? ` The goal in ${main.root} is checked only there, and does not hold this worktree.` : '';
  return { context: `${NO_GOAL}${elsewhere}\n${OFFER_GOAL}`, ...tell(main ? 'other' : 'no_goal', NO_GOAL + elsewhere) };
}

/** A Stop that is answered sooner than this has no review to start, and pays nothing for the offer. */
const OFFER_AFTER_MS = 100;

/** Lets the daemon start the reviewer with this session's sign-in. Gives the function that withdraws the offer. */
function offerReviewer(connection: Connection, offer: Offer = {}): () => void {
  let done: AbortController | undefined;
  const timer = setTimeout(async () => {
    if (readStateInStep(connection.paths)?.goals.some(hasReviewer) === false) return;
    done = new AbortController();
    const { signal } = done;
    await import('../reviewer/offer.ts')
      .then(({ offerReviews }) => offerReviews(connection, offer, signal))
      .catch(() => {});
  }, OFFER_AFTER_MS);
  return () => {
    clearTimeout(timer);
    done?.abort();
  };
}

async function deliver(session: HostSession, report: Report, signal?: AbortSignal): Promise<SessionReply> {
  const connection = connectionOf(session, 'hook');
  const { paths } = connection;
  const { event } = report;
  if (event.type === 'start') followMove(paths);
  if (!existsSync(paths.live)) {
    if (event.type !== 'start') return {};
    const state = readStateInStep(paths);
    if (state && !state.draft && !needsDaemon(state)) return greetingWithNoGoal(connection);
    return (await import('./from-files.ts')).replyFromFiles(connection, event);
  }
  const withdraw = event.type === 'stop' ? offerReviewer(connection, session.offer) : undefined;
  try {
    return await call(connection, 'session.event', report, { signal, repeatable: true, silenceMs: BRIEF_SILENCE_MS });
  } catch (error) {
    if (!isGoalError(error) || error.kind !== 'no_daemon') throw error;
    return (await import('./from-files.ts')).replyFromFiles(connection, event, error.message);
  } finally {
    withdraw?.();
  }
}

/** Tells goald what happened in a session. Never rejects: a fault lets the agent go on or stop, and the user is told. */
export async function report(session: HostSession, what: Report, signal?: AbortSignal): Promise<SessionReply> {
  if (session.env[UNDER_CHECK]) return {};
  try {
    return await deliver(session, what, signal);
  } catch (error) {
    return signal?.aborted ? {} : tell('fault', `goald failed, and holds nobody meanwhile: ${messageOf(error)}`);
  }
}
