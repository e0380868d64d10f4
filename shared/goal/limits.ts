export const SCHEMA_VERSION = 1;

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

export const DEFAULT_LIMITS = {
  stops: 100,
  idle_stops: 3,
  same_failure_stops: 10,
  stop_wait_ms: 9 * MINUTE,
  stall_ms: 10 * MINUTE,
  permission_wait_ms: 2 * MINUTE,
};

export const CHECK_TIMEOUT_MS = 10 * MINUTE;

export const MAX = {
  statement: 512,
  brief: 16_000,
  item: 2_000,
  note: 8_000,
  command: 4_000,
  criteria: 50,
  listItems: 50,
  sources: 25,
  tasks: 500,
  progress: 1_000,
  taskFailures: 3,
  couldNotCheck: 3,
  snoozes: 12,
  snoozedMs: 12 * HOUR,
  /** Timers overflow at 24.8 days. */
  durationMs: 21 * 24 * HOUR,
};

/** The limits of one review. `rounds`: how many objections go to the agent, before the next goes to the user. */
export const REVIEW = { ms: 5 * MINUTE, costUsd: 2, toolCalls: 60, diffBytes: 150_000, concerns: 20, rounds: 2 };
