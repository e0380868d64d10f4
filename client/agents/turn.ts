import type { Env } from '../../shared/project/paths.ts';

/** What one start of an agent is given. The agent works until it stops by itself, fails, or is ended. */
export interface TurnRequest {
  /** The project's root, and the agent's working folder. */
  folder: string;
  /** A private folder outside the project, the same for every turn of a run, for files that the host needs. */
  spare: string;
  /** Short, for hosts that name their sessions. */
  title: string;
  prompt: string;
  /** The host's id of the session to resume. Unset: a new session. */
  session?: string;
  /** Unset: the host's default. */
  model?: string;
  /** The host's sandbox is on. */
  isConfined: boolean;
  /** What this turn may spend, for a host that can stop itself there. */
  maxCostUsd?: number;
  /** What the session had used before this turn, since some hosts report only a session's total. */
  usedBefore: Spending;
  /** A socket on which goald's tools are served, which spares the agent a server process of its own. */
  toolSocket?: string;
  /**
   * Unique on this machine, and new for each turn, since what a killed runner left may still be being ended.
   * Every process of the agent carries it, so that all can be found and ended.
   */
  mark: string;
  env: Env;
}

export interface Spending {
  /** Less cached input. */
  tokens: number;
  /** Null where the host reports no dollars. */
  costUsd: number | null;
}

/** One thing that the agent did, for the live view and the run's log. Secrets are not masked yet. */
export interface Activity {
  kind: 'message' | 'tool' | 'retry';
  text: string;
}

export interface TurnWatcher {
  /** Aborting it ends the agent and all that it started. */
  signal: AbortSignal;
  /** Called as soon as the session's id is known, so that a crash can still resume it. */
  onSession(id: string): void;
  onActivity(activity: Activity): void;
  /** What this turn has used so far. */
  onSpending(spending: Spending): void;
  /** While this is true the agent waits for goald's checks, so its silence is no stall. */
  isWaitingForGoald(): boolean;
  /** While this is true the agent has said that it waits, so its background commands are left to run. */
  isSnoozed?(): boolean;
}

/** Why a turn ended. It is read from the host's events, never from its exit code or the agent's words. */
export type TurnEnd =
  | { kind: 'finished' }
  | { kind: 'stopped' }
  /** `resetsAt` is in milliseconds since 1970, if the host says when. */
  | { kind: 'limit'; detail: string; resetsAt: number | null }
  /** Trying again may help: a crash, a stall, a server's error, or retries without end. */
  | { kind: 'interrupted'; detail: string }
  /** The session cannot go on, though a new one could: the host has lost it, or it no longer fits the model. */
  | { kind: 'session_lost'; detail: string }
  /** Only the user can help: a bad key, no credit, a missing program or sandbox. `detail` says what to do. */
  | { kind: 'refused'; detail: string }
  | { kind: 'cost_limit' };

/** What the user is told about a host before they approve a run on it. */
export interface HostReadiness {
  /** Why no agent can start, and what to do about it. */
  problem?: string;
  /** Who pays, such as "the API key in ANTHROPIC_API_KEY". */
  signIn: string;
  /** How the host confines the agent on this machine, or why it cannot. */
  sandbox: { isAvailable: boolean; description: string };
  reportsDollars: boolean;
}
