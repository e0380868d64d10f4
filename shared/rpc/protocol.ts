import type { ErrorKind } from '../errors.ts';

declare const __BUILD__: string | undefined;

/** "VERSION+TIME", written in by the build. */
export const BUILD = typeof __BUILD__ === 'string' ? __BUILD__ : '0.0.0+0';

/** A client that sends its build also asks for a heartbeat (HTTP 102) while its call is pending. */
export const BUILD_HEADER = 'x-goald-build';
export const HEARTBEAT_MS = 400;

/** "PROGRAM PID AGE_MS", from which a daemon that traces records the client's span. */
export const CLIENT_HEADER = 'x-goald-client';

/** The HTTP status of a daemon that is leaving. It has not acted on the request, so the client starts another. */
export const LEAVING = 503;

export const MAX_REQUEST_BYTES = 2 ** 20;

/** The time that `init` gives every host's Stop hook, and so the deadline that its adapter sends. */
export const STOP_HOOK_MS = 600_000;

/** How much of a prompt reaches the daemon. */
export const PROMPT_CHARS = 300;

export const ERROR_CODES: Record<ErrorKind, number> = {
  bad_input: -32602,
  refused: -32003,
  no_daemon: -32004,
  not_saved: -32005,
};

const partsOf = (build: string) => (build.match(/\d+/g) ?? []).map(Number);

export function isNewer(build: string, than = BUILD): boolean {
  const theirs = partsOf(than);
  return (
    (partsOf(build)
      .map((part, index) => part - (theirs[index] ?? 0))
      .find(Boolean) ?? 0) > 0
  );
}
