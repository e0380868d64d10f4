import type { Runtime } from '../runtime/runtime.ts';

/** One line for each change: who, through what channel, how they were identified, and why. */
export function logCommits({ bus, log }: Runtime): void {
  bus.on('commit', ({ entries }) => {
    for (const { seq, goal_id, action, note, actor } of entries) {
      log[action === 'warning' ? 'warn' : 'info']({ seq, goal: goal_id, ...actor, why: note }, action);
    }
  });
}
