import { rmSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { Update } from 'grammy/types';
import type { Api } from 'grammy/web';
import type { PhonePaths } from '../../shared/phone/paths.ts';
import { replaceFile } from '../../shared/project/durable.ts';
import type { PhoneSettings } from '../../shared/project/user-config.ts';
import { botApi, failureOf } from './telegram.ts';

/** grammY's types name a stand-in for the signal, which this build of it does not use. */
type GrammySignal = Parameters<Api['getUpdates']>[1] & AbortSignal;

const POLL_SECONDS = 50;
const FIRST_RETRY_MS = 1_000;
const LAST_RETRY_MS = 60_000;

function reportProblem({ problem: file }: PhonePaths, problem?: string): void {
  try {
    if (problem) replaceFile(file, problem);
    else rmSync(file, { force: true });
  } catch {
    // Only `status` reads it.
  }
}

/**
 * The bot's updates, until the signal aborts. Telegram forgets one only at the poll after it was taken from here,
 * so a crash loses none.
 */
export async function* pollUpdates(
  settings: PhoneSettings,
  paths: PhonePaths,
  signal: AbortSignal,
): AsyncGenerator<Update> {
  const api = botApi(settings);
  reportProblem(paths);
  let offset: number | undefined;
  for (let failures = 0; !signal.aborted; ) {
    const updates = await api
      .getUpdates(
        { offset, timeout: POLL_SECONDS, allowed_updates: ['message', 'callback_query'] },
        signal as GrammySignal,
      )
      .catch((error) => void (signal.aborted || reportProblem(paths, failureOf(error, settings).failure)));
    if (!updates) {
      await delay(Math.min(FIRST_RETRY_MS * 2 ** failures++, LAST_RETRY_MS), undefined, { signal }).catch(() => {});
      continue;
    }
    failures = 0;
    reportProblem(paths);
    yield* updates;
    // An offset is given only once, since after a quiet week the next id may be lower.
    offset = updates.length > 0 ? Math.max(...updates.map(({ update_id }) => update_id)) + 1 : undefined;
  }
}
