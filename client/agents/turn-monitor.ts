import type { Account } from './agent.ts';
import type { TurnEnd, TurnWatcher } from './turn.ts';
import { endOfRetries, endOfSilence } from './turn-end.ts';

export const TICK_MS = 5_000;

/**
 * Passes a host's news on to the watcher, and says when the host must be ended.
 * It counts time in ticks, so that hours in which the machine slept are no stall.
 */
export class TurnMonitor {
  readonly #watcher: Omit<TurnWatcher, 'signal'>;
  readonly #terms: { maxCostUsd?: number; howToSignIn: string };
  #told: Pick<Account, 'session' | 'tokens' | 'costUsd'> = { tokens: 0 };
  #silentMs = 0;
  #retryingMs = 0;

  constructor(watcher: Omit<TurnWatcher, 'signal'>, terms: { maxCostUsd?: number; howToSignIn: string }) {
    this.#watcher = watcher;
    this.#terms = terms;
  }

  tell(account: Account): void {
    const { session, tokens, costUsd } = account;
    if (session && session !== this.#told.session) this.#watcher.onSession(session);
    for (const activity of account.activities.splice(0)) this.#watcher.onActivity(activity);
    if (tokens !== this.#told.tokens || costUsd !== this.#told.costUsd) {
      this.#watcher.onSpending({ tokens, costUsd: costUsd ?? null });
    }
    this.#told = { session, tokens, costUsd };
  }

  afterEvent(account: Account): TurnEnd | undefined {
    const { costUsd, retries } = account;
    this.tell(account);
    this.#silentMs = 0;
    if (!retries) this.#retryingMs = 0;
    if ((costUsd ?? 0) > (this.#terms.maxCostUsd ?? Number.POSITIVE_INFINITY)) return { kind: 'cost_limit' };
    return this.#judge(account);
  }

  afterTick(account: Account): TurnEnd | undefined {
    this.tell(account);
    const isWaiting = this.#watcher.isWaitingForGoald() || account.isLingering;
    this.#silentMs = isWaiting ? 0 : this.#silentMs + TICK_MS;
    if (account.retries) this.#retryingMs += TICK_MS;
    return this.#judge(account) ?? endOfSilence(account, this.#silentMs);
  }

  #judge({ retries, isLingering }: Account): TurnEnd | undefined {
    if (isLingering && !this.#watcher.isSnoozed?.()) return { kind: 'finished' };
    return retries && endOfRetries(retries, this.#retryingMs, { ...this.#terms, now: Date.now() });
  }
}
