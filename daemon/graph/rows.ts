import { type Criterion, goalSchema, type Task } from '../../shared/goal/schema.ts';
import type { HistoryEntry } from '../../shared/project/approved.ts';
import { isAboutGoal, learn } from '../../shared/project/history-summary.ts';

type Properties = Record<string, unknown>;

const isStorable = (value: unknown) =>
  value === null ||
  typeof value === 'string' ||
  (Array.isArray(value) && value.every((item) => typeof item === 'string'));

/** Our numbers are all counts. Anything that a node cannot hold is left out, so that no line can jam the feed. */
const propertiesOf = (values: Properties): Properties =>
  Object.fromEntries(
    Object.entries(values).flatMap(([name, value]): [string, unknown][] => {
      if (typeof value === 'number') {
        return Number.isSafeInteger(Math.round(value)) ? [[name, BigInt(Math.round(value))]] : [];
      }
      return isStorable(value) ? [[name, value]] : [];
    }),
  );

/** A check's output stays on this machine. */
function criterionValues(criterion: Criterion) {
  const { id, description, status, met_at, verify_command, verify_pattern, verify_report, verify_expect } = criterion;
  const checking = { verify_command, verify_pattern, verify_report, verify_expect };
  return { id, description, status, met_at, ...checking, signed_off_by: criterion.sign_off?.by ?? null };
}

function taskValues({ id, description, status, criteria, created_at, done_at, failures }: Task) {
  return { id, description, status, criteria, created_at, done_at, failures };
}

function progressValues({ seq, at, action, note, actor, criteria_changed, figures }: HistoryEntry) {
  const { role, user, via, identified, session, host, request } = actor;
  const details = { criteria_changed: JSON.stringify(criteria_changed), figures: JSON.stringify(figures) };
  return { seq, at, action, note, role, user, via, identified, session, host, request, ...details };
}

/** The nodes that some entries of one project's history create or change. */
export function rowsOf(project: string, entries: HistoryEntry[]) {
  const known: Parameters<typeof learn>[0] = new Map();
  const snapshots = new Map<string, unknown>();
  for (const entry of entries) {
    learn(known, entry);
    if (isAboutGoal(entry) && entry.goal) snapshots.set(entry.goal_id, entry.goal);
  }
  const goalKey = (id: string) => `${project}/${id}`;
  const node = (key: string, values: Properties) => ({ key, properties: propertiesOf(values) });
  return {
    goals: [...known].map(([id, values]) => node(goalKey(id), values)),
    contents: [...snapshots].flatMap(([id, snapshot]) => {
      const goal = goalSchema.safeParse(snapshot).data;
      if (!goal) return [];
      const key = goalKey(id);
      const criteria = goal.criteria.map((each) => node(`${key}/${each.id}`, criterionValues(each)));
      const tasks = goal.tasks.map((each) => node(`${key}/${each.id}`, taskValues(each)));
      return { key, criteria, tasks };
    }),
    progress: entries.map((entry) => ({
      ...node(`${project}#${entry.seq}`, progressValues(entry)),
      goal: isAboutGoal(entry) ? goalKey(entry.goal_id) : null,
    })),
  };
}
