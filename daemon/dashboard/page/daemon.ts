import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../shared/errors.ts';
import type { Pressed } from '../api.ts';
import type { Button } from '../buttons.ts';
import { isConnected, reconnect, useConnection } from './connection.ts';

// Every address is relative, since the page's own carries the token.

/** A diff or a receipt of a large tree takes a while. */
const PATIENCE_MS = 120_000;
const RETRY_MS = 1_000;
const CALM_MS = 250;
const NO_ANSWER = 'The daemon does not answer.';

/** The daemon answered, and said no. */
class Refusal extends Error {}

async function ask<Answer>(path: string, init: RequestInit): Promise<Answer> {
  try {
    const response = await fetch(path, init);
    const answer = await response.json();
    if (response.ok) return answer;
    throw new Refusal(answer.message);
  } catch (error) {
    if (!(error instanceof Refusal)) reconnect();
    throw error;
  }
}

/** `refusal` is the reason if it did not work. A press is never kept for later. */
export async function press(button: Button): Promise<Pressed & { refusal?: string }> {
  if (!isConnected()) return { refusal: `${NO_ANSWER} Nothing was changed.` };
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(button) };
  return ask<Pressed>('press', init).catch((error) => ({
    refusal: error instanceof Refusal ? messageOf(error) : `${NO_ANSWER} The press may or may not have taken effect.`,
  }));
}

export const pathOf = (name: string, params: Record<string, string | undefined>): string =>
  `${name}?${new URLSearchParams(Object.entries(params).map(([key, value = '']) => [key, value]))}`;

export interface Reading<Answer> {
  answer?: Answer;
  error?: string;
  /** The answer is for the latest version. */
  isCurrent?: boolean;
}

/** Reads `path`, and again when `version` moves: one request at a time, with the last answer kept meanwhile. */
export function useReading<Answer>(path: string, version: unknown, patienceMs = PATIENCE_MS): Reading<Answer> {
  const { standing } = useConnection();
  const [reading, setReading] = useState<{ path: string; version?: unknown; answer?: Answer; error?: string }>();
  const [asked, setAsked] = useState<{ path: string; version: unknown; isPending: boolean }>();
  useEffect(() => {
    if (!isConnected() || asked?.isPending || (asked?.path === path && asked.version === version)) return;
    setAsked({ path, version, isPending: true });
    const rest = (ms: number, next?: typeof asked) => setTimeout(() => setAsked(next), ms);
    ask<Answer>(path, { signal: AbortSignal.timeout(patienceMs) }).then(
      (answer) => {
        setReading({ path, version, answer });
        rest(CALM_MS, { path, version, isPending: false });
      },
      (error) => {
        if (!(error instanceof Refusal)) return rest(RETRY_MS);
        setReading((last) => ({ ...(last?.path === path && last), path, error: messageOf(error) }));
        return rest(CALM_MS, { path, version, isPending: false });
      },
    );
  }, [path, version, asked, standing]);
  if (reading?.path !== path) return {};
  return { answer: reading.answer, error: reading.error, isCurrent: !reading.error && reading.version === version };
}
