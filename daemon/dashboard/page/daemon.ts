import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../shared/errors.ts';
import type { Button } from '../buttons.ts';

// Every address is relative, since the page's own carries the token.

const PATIENCE_MS = 15_000;
const PULSE_MS = 5_000;
const RETRY_MS = 2_000;
const CALM_MS = 250;

/** The daemon answered, and said no. */
class Refusal extends Error {}

async function ask<Answer>(path: string, init: RequestInit): Promise<Answer> {
  const response = await fetch(path, init);
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.message);
  return answer;
}

const explain = (error: unknown) => (error instanceof Refusal ? messageOf(error) : 'The daemon does not answer.');

/** Gives the reason if it did not work. */
export function press(button: Button): Promise<string | undefined> {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(button) };
  return ask('press', init).then(() => undefined, explain);
}

interface Reading<Answer> {
  path: string;
  answer?: Answer;
  error?: string;
  isUnanswered?: boolean;
}

/** Reads `path`, and again when `version` moves: one request at a time, with the last answer kept meanwhile. */
export function useReading<Answer>(path: string, version: unknown): Omit<Reading<Answer>, 'path'> {
  const [reading, setReading] = useState<Reading<Answer>>();
  const [asked, setAsked] = useState<{ path: string; version: unknown; isPending: boolean }>();
  useEffect(() => {
    if (asked?.isPending || (asked?.path === path && asked.version === version)) return;
    setAsked({ path, version, isPending: true });
    const rest = (ms: number, next?: typeof asked) => setTimeout(() => setAsked(next), ms);
    ask<Answer>(path, { signal: AbortSignal.timeout(PATIENCE_MS) }).then(
      (answer) => {
        setReading({ path, answer });
        rest(CALM_MS, { path, version, isPending: false });
      },
      (error) => {
        const failure = { path, error: explain(error), isUnanswered: !(error instanceof Refusal) };
        setReading((last) => ({ ...(last?.path === path && last), ...failure }));
        if (failure.isUnanswered) rest(RETRY_MS);
        else rest(CALM_MS, { path, version, isPending: false });
      },
    );
  }, [path, version, asked]);
  return reading?.path === path ? reading : {};
}

/** `changes` counts the daemon's news, and `pulse` the seconds that pass, in fives. */
export function useStream() {
  const [changes, setChanges] = useState(0);
  const [pulse, setPulse] = useState(0);
  const [isBroken, setBroken] = useState(false);
  useEffect(() => {
    const stream = new EventSource('events');
    stream.addEventListener('changed', () => setChanges((count) => count + 1));
    stream.addEventListener('open', () => setBroken(false));
    stream.addEventListener('error', () => setBroken(true));
    const timer = setInterval(() => setPulse((count) => count + 1), PULSE_MS);
    return () => {
      stream.close();
      clearInterval(timer);
    };
  }, []);
  return { changes, pulse, isBroken };
}
