import type { Env } from '../../shared/project/paths.ts';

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
}

/** What a host's events have said so far. Its exit code tells nothing reliable. */
export interface Account {
  /** The model's last message. */
  text: string;
  /** Less cached input. */
  tokens: number;
  /** Unset where the host reports no dollars. */
  costUsd?: number;
  toolCalls: number;
  /** The error that the session ended on. `response` may hold its cause and the time when a limit resets. */
  error?: { detail: string; response?: string };
}

/** All that goald knows about starting one host without a terminal. */
export interface Agent<Event = never> {
  program: string;
  launchReading(session: ReadingSession): Launch;
  /** Adds one line of the host's JSON output to the account. */
  readEvent(event: Event, account: Account): void;
}

export const sum = (...counts: (number | undefined)[]): number =>
  counts.reduce((total: number, count) => total + (Number(count) || 0), 0);

/** With `=`, so that no model's name is taken for a flag. */
export const modelFlag = (model: string | undefined): string[] => (model ? [`--model=${model}`] : []);

/** For a host that replaces `@path` in a prompt with that file, wherever it is. */
export const escapeMentions = (prompt: string): string => prompt.replace(/@(?=[^\s@])/g, '\\@');
