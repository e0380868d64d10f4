import type { HostSession } from '../client/connection/session.ts';
import type { Env } from '../shared/project/paths.ts';

/** What a hook program prints, and how it exits. */
export interface HookOutput {
  /** Printed first, on a line of its own. It is how Copilot CLI lets a hook speak to the user. */
  progress?: object;
  stdout?: object;
  stderr?: string;
  exit?: number;
}

/** The keys that Claude Code, Codex, Gemini CLI and Copilot CLI all send. */
export interface Payload {
  session_id: string;
  hook_event_name: string;
  cwd?: string;
  /** Gemini CLI and Copilot CLI leave it out. */
  model?: string;
  transcript_path?: string | null;
}

/** A host whose hooks are programs: from its payload to its output. It translates, and decides nothing. */
export type Adapter<P extends Payload = Payload> = (payload: P, env: Env, cwd: string) => Promise<HookOutput>;

/** Enough for any command or settings file. A payload may hold megabytes that goald has no use for. */
export const TEXT_CHARS = 100_000;

/** Enough of a provider's error to hold its cause and its reset time. */
export const RESPONSE_CHARS = 4_000;

/** How a hold starts, for a host that sends it back as a prompt. */
export const HOLD = 'Goal not achieved. Remaining: [';

export const startOf = (text: unknown, chars: number): string => (typeof text === 'string' ? text.slice(0, chars) : '');

/** Runs what the user typed after `/goal`. */
export async function runTyped(session: HostSession, line: string) {
  return (await import('../client/commands/slash.ts')).runSlash(session, line);
}
