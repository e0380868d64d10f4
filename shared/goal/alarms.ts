import { READY_FOR_SIGN_OFF } from './queries.ts';
import type { Alarm, State } from './schema.ts';

const URGENCY: Record<Alarm['kind'], number> = { blocked: 2, stalled: 1, achieved: 0 };

/** The kind of an alarm or a notice, as people are told it. */
export const kindName = ({ kind, ready }: { kind: string; ready?: boolean }): string =>
  ready ? READY_FOR_SIGN_OFF : kind;

/** The alarms with the most pressing first: a blocked goal, then a stall, then an achieved goal, and the newest of each. */
export const byUrgency = (alarms: Alarm[]): Alarm[] =>
  alarms.toReversed().sort((a, b) => URGENCY[b.kind] - URGENCY[a.kind]);

/** The alarms that were raised since an earlier state. An alarm that has not changed keeps its identity. */
export const alarmsSince = (before: State, { alarms }: State): Alarm[] =>
  byUrgency(alarms.filter((alarm) => !before.alarms.includes(alarm)));

/** A goal has one alarm of its own and one for each worker, and a new alarm replaces only the one in its place. */
export function addAlarm(state: State, alarm: Alarm): void {
  const others = state.alarms.filter(({ goal_id, session }) => goal_id !== alarm.goal_id || session !== alarm.session);
  state.alarms = [...others, alarm];
}
