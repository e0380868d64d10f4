import type { Writable } from 'node:stream';
import type { ApiError } from '../../shared/hosts/api-error.ts';
import type { TranscriptReader } from '../../shared/hosts/transcript.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { InstallTarget } from '../setup/host-setup.ts';
import type { Activity, HostReadiness, Spending, TurnEnd, TurnRequest } from './turn.ts';

/** A session that can read one folder and do nothing else. */
export interface ReadingSession {
  /** Its working folder, which goald has made and will remove. */
  folder: string;
  /** A folder beside it, for files that the host needs. */
  spare: string;
  /** Unset: the host's default. */
  model?: string;
  instructions: string;
  prompt: string;
  maxCostUsd: number;
  env: Env;
}

/** How to start a host. */
export interface Launch {
  args: string[];
  /** Sent on stdin, which is then closed. Several hosts do not start while it is open. */
  input: string;
  /** Changes to the caller's environment. Undefined removes a variable. */
  env?: Env;
  /** Written before the start, by absolute path. */
  files?: Record<string, string>;
  /** The session's id, for a host that is given one and does not say it. It holds from the first event on. */
  session?: string;
  /** For a host that takes requests while it works. It gets each event, and stdin stays open until it ends that. */
  respond?(event: never, stdin: Writable): void;
  /** For what must be done while the host runs. It gets each event. */
  react?(event: never): void;
  /** For a host whose events give tokens only at the end, or leave out when a limit resets. */
  transcript?: { find(session: string): string | undefined; reader: TranscriptReader };
  /** For a host that forgets its conversation when it is asked to end. */
  endsByKill?: boolean;
  /** The paths, from the working folder, at which the host's sandbox may have left an empty file. */
  placeholders?(): string[];
}

/** What a host's events have said so far. Its exit code tells nothing reliable. */
export interface Account {
  /** The host's id of the session. */
  session?: string;
  /** The model's last message. */
  text: string;
  /** Less cached input. */
  tokens: number;
  /** Unset where the host reports no dollars. */
  costUsd?: number;
  /** What the session had used before this start, to take off the totals that some hosts report. */
  usedBefore: Spending;
  toolCalls: number;
  /** The ids of the tool calls that have not ended. */
  openTools: Set<string>;
  /** The agent has stopped, and the host stays only for a background command, which may be a server. */
  isLingering?: boolean;
  /** What the agent did since this list was last emptied. */
  activities: Activity[];
  /** The failed requests since the model last answered. */
  retries?: { count: number; last: ApiError; waitMs: number };
  /** The error that the session ended on. `kind` is set where the host's event leaves no doubt about it. */
  error?: ApiError & { kind?: Extract<TurnEnd['kind'], 'cost_limit' | 'session_lost' | 'refused'> };
}

/** Adds one line of the host's JSON output to the account. */
export type EventReader<Event = never> = (event: Event, account: Account) => void;

/** All that goald knows about starting one host without a terminal. */
export interface Agent<Event = never> {
  program: string;
  launchReading(session: ReadingSession): Launch;
  /** `goald` gives the hooks and tools, as it does to `init`. */
  launchWorking(request: TurnRequest, goald: InstallTarget): Launch | Promise<Launch>;
  /** For one start of the host. */
  createReader(): EventReader<Event>;
  /** For a host that reports its retries only on stderr. It gets each line, and says whether that was one. */
  readWarning?(line: string, account: Account): boolean;
  /** `env` has the host's program on its PATH. */
  checkReadiness(env: Env): Promise<HostReadiness>;
  /** What the user does to sign in. */
  howToSignIn: string;
}

export const sum = (...counts: (number | undefined)[]): number =>
  counts.reduce((total: number, count) => total + (Number(count) || 0), 0);

/** With `=`, so that no model's name is taken for a flag. */
export const modelFlag = (model: string | undefined): string[] => (model ? [`--model=${model}`] : []);

/** For a host that replaces `@path` in a prompt with that file, wherever it is. */
export const escapeMentions = (prompt: string): string => prompt.replace(/@(?=[^\s@])/g, '\\@');
