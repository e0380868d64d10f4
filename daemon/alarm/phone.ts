import { existsSync, readFileSync } from 'node:fs';
import { needsDaemon } from '../../shared/goal/queries.ts';
import { phonePaths } from '../../shared/phone/paths.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';

const LOOK_AGAIN_MS = 30_000;

/** While a goal is live and a chat is paired, sees to it that the phone process runs. */
export function keepPhoneRunning({ bus, clock, env, log, userConfig }: Runtime, store: Store): void {
  let dueAt = 0;
  bus.on('tick', () => {
    if (clock.steady() < dueAt || !needsDaemon(store.state)) return;
    dueAt = clock.steady() + LOOK_AGAIN_MS;
    if (!userConfig().phone?.chat) return;
    import('../../shared/phone/call.ts')
      .then(({ callPhone }) => callPhone(env, 'ping', {}))
      .catch((err) => log.warn({ err }, 'the phone process does not run'));
  });
}

export function phoneProblems({ env }: Runtime): string[] {
  const { problem, socket } = phonePaths(env);
  try {
    return existsSync(socket)
      ? [`Nothing that you send from your phone arrives: ${readFileSync(problem, 'utf8')}.`]
      : [];
  } catch {
    return [];
  }
}
