import { expect, test } from 'vitest';
import { newAccount, noteMessage, noteRetry } from '../../client/agents/account.ts';
import type { Account } from '../../client/agents/agent.ts';
import { TICK_MS, TurnMonitor } from '../../client/agents/turn-monitor.ts';

const failing = (detail: string) => (account: Account) => noteRetry(account, { detail });
const recovering = (account: Account) => (account.retries ? noteMessage(account, 'back') : failing('500')(account));

test.each<[string, { each?: (account: Account) => void; inTool?: boolean; waits?: boolean }, string?, number?]>([
  ['silence', {}, 'interrupted', 15],
  ['a silent tool call', { inTool: true }, 'interrupted', 60],
  ["a wait for goald's checks", { waits: true }],
  ['a snooze for a background command', { each: (account) => Object.assign(account, { isLingering: true }) }],
  ['steady work', { each: (account) => noteMessage(account, 'still here') }],
  ['a network that stays away', { each: failing('waiting for network') }, 'interrupted', 5],
  ['a rate limit with no reset', { each: failing('429 Too Many Requests') }, 'limit', 5],
  ['failures with answers between them', { each: recovering }],
])('the clocks, given %s', (_name, { each, inTool, waits = false }, kind, minutes) => {
  const watcher = {
    onSession() {},
    onActivity() {},
    onSpending() {},
    isWaitingForGoald: () => waits,
    isSnoozed: () => true,
  };
  const monitor = new TurnMonitor(watcher, { howToSignIn: '' });
  const account = newAccount();
  if (inTool) account.openTools.add('call');
  const ends = Array.from({ length: 7_200_000 / TICK_MS }, () => {
    each?.(account);
    return (each && monitor.afterEvent(account)) ?? monitor.afterTick(account);
  });
  const first = ends.findIndex(Boolean);
  expect([ends[first]?.kind, first < 0 ? undefined : ((first + 1) * TICK_MS) / 60_000]).toEqual([kind, minutes]);
});
