import { classify } from '../../shared/hosts/api-error.ts';
import { formatDuration } from '../../shared/text.ts';
import type { Account } from './agent.ts';
import type { TurnEnd } from './turn.ts';

/** A host retries a stalled request after five minutes, and a model may think for longer than that. */
const SILENCE_MS = 15 * 60_000;
/** Some hosts let a command run for ever. */
const TOOL_SILENCE_MS = 60 * 60_000;
/** Longer than any host's own series of retries, where that has an end. */
const RETRYING_MS = 5 * 60_000;
/** A host may sit out a shorter rate limit by itself. A usage limit is for all runs to wait out. */
const LONG_WAIT_MS = 60_000;
/** The first refusal may only mean that the host must renew its login. */
const REFUSALS = 2;
/** A compaction that has not helped twice will not help. */
const OVERFLOWS = 3;

const OVERFLOW =
  /context.?(length|window|overflow)|prompt.is.too.long|prompt_too_long|exceeds the maximum number of tokens/i;
const UNKNOWN_SESSION =
  /no (conversation|rollout|(previous )?sessions?) found|session not found|invalid session id|no session, task, or name matched/i;

export interface Circumstances {
  now: number;
  /** What the user does to sign in. */
  howToSignIn: string;
}

const sentence = (text: string) => text.trim().replace(/[^.!?]$/, '$&.');

/** What an error from a host's events means for the turn. */
export function endOf(error: NonNullable<Account['error']>, { now, howToSignIn }: Circumstances): TurnEnd {
  const { detail, response, kind } = error;
  if (kind) return kind === 'cost_limit' ? { kind } : { kind, detail };
  const text = `${response}\n${detail}`;
  if (OVERFLOW.test(text) || UNKNOWN_SESSION.test(text)) return { kind: 'session_lost', detail };
  const { cause, resets_at } = classify(error, now);
  if (cause === 'rate_limit') return { kind: 'limit', detail, resetsAt: resets_at ? Date.parse(resets_at) : null };
  if (cause === 'billing') return { kind: 'refused', detail: `${sentence(detail)} Add credit to the account.` };
  if (cause === 'authentication') return { kind: 'refused', detail: `${sentence(detail)} ${howToSignIn}` };
  return { kind: 'interrupted', detail };
}

/** Why a host's retries are in vain, if they are. They have gone on for `retryingMs`. */
export function endOfRetries(
  { count, last, waitMs }: NonNullable<Account['retries']>,
  retryingMs: number,
  circumstances: Circumstances,
): TurnEnd | undefined {
  // A short wait is only the host's back-off, and says nothing of when a limit resets.
  if (waitMs > LONG_WAIT_MS) {
    return endOf({ ...last, response: `${last.response} retry in ${Math.round(waitMs / 1_000)}s` }, circumstances);
  }
  const end = endOf(last, circumstances);
  const resetsInMs = end.kind === 'limit' && end.resetsAt ? end.resetsAt - circumstances.now : 0;
  const isInVain =
    retryingMs >= RETRYING_MS ||
    (end.kind === 'refused' && count >= REFUSALS) ||
    (end.kind === 'session_lost' && count >= OVERFLOWS) ||
    resetsInMs > (/usage.?limit/i.test(last.detail) ? 0 : LONG_WAIT_MS);
  return isInVain ? end : undefined;
}

/** A stall, if the host has been silent for too long. */
export function endOfSilence({ openTools }: Account, silentMs: number): TurnEnd | undefined {
  const [limit, what] =
    openTools.size > 0 ? [TOOL_SILENCE_MS, 'A tool call did not end in'] : [SILENCE_MS, 'The agent did nothing for'];
  return silentMs >= limit ? { kind: 'interrupted', detail: `${what} ${formatDuration(limit)}.` } : undefined;
}
