import { badInput, refused } from '../errors.ts';
import { clip, oneLine, shortId } from '../text.ts';
import type { Change } from './change.ts';
import { block } from './lifecycle.ts';
import { MAX } from './limits.ts';
import { requireMove } from './moves.ts';
import { nextTask, sessionById } from './queries.ts';
import { type Goal, type Task, taskSchema } from './schema.ts';
import type { TaskTerms } from './terms.ts';

const MIS_SPECIFIED_AFTER = 100;
const FAILURES_KEPT = 10;

/** The next id of the form c1, c2, …, past every one in use. */
export function nextId(prefix: string, taken: { id?: string }[]): string {
  const numbers = taken.map(({ id = '' }) => (id.startsWith(prefix) ? Number(id.slice(prefix.length)) || 0 : 0));
  return `${prefix}${Math.max(0, ...numbers) + 1}`;
}

/** Finds a criterion or task by id, in any letter case. */
export function byId<Item extends { id: string }>(items: Item[], id: string, noun: 'criterion' | 'task'): Item {
  const item = items.find((candidate) => candidate.id.toLowerCase() === id.toLowerCase());
  if (item) return item;
  const valid = items.length ? `Valid ids: ${items.map((each) => each.id).join(', ')}.` : 'The goal has none yet.';
  throw badInput(`There is no ${noun} "${clip(oneLine(id), 60)}". ${valid}`);
}

/** Adds a task with no log entry, as a goal's first tasks are. */
export function planTask(goal: Goal, { description, criteria = [] }: TaskTerms, at: string): Task {
  if (goal.tasks.length >= MAX.tasks) throw badInput(`A goal holds at most ${MAX.tasks} tasks. Use a note instead.`);
  const ids = criteria.map((id) => byId(goal.criteria, id, 'criterion').id);
  const task = taskSchema.parse({ id: nextId('t', goal.tasks), description, criteria: ids, created_at: at });
  goal.tasks.push(task);
  return task;
}

export function addTask(change: Change, goal: Goal, terms: TaskTerms): Task {
  const task = planTask(requireMove(goal, 'record progress on'), terms, change.at);
  goal.allowance.task_failures = 0;
  change.log(goal, 'task added', `${task.id}: ${task.description}`);
  return task;
}

function openTask(goal: Goal, id: string): Task {
  const task = byId(requireMove(goal, 'record progress on').tasks, id, 'task');
  if (task.status === 'done') throw refused(`Task ${task.id} is done. Add a new one with \`goalctl task add TEXT\`.`);
  return task;
}

export function startTask(change: Change, goal: Goal, id: string): Task {
  const task = openTask(goal, id);
  const session = change.actor.session ?? null;
  const owner = sessionById(change.state, task.owner);
  if (task.status === 'in_progress' && session && owner && !owner.ended && owner.id !== session) {
    const free = nextTask(goal, session);
    const instead = free ? `Take ${free.id} instead: ${free.description}` : 'Add another with `goalctl task add TEXT`.';
    throw refused(`Another session (${shortId(owner.id)}) is working on ${task.id}. ${instead}`);
  }
  task.status = 'in_progress';
  task.owner = session;
  change.log(goal, 'task started', `${task.id}: ${task.description}`);
  return task;
}

export function finishTask(change: Change, goal: Goal, id: string): Task {
  const task = openTask(goal, id);
  task.status = 'done';
  task.done_at = change.at;
  delete goal.retry_counts[task.id];
  goal.allowance.task_failures = 0;
  change.log(goal, 'task done', `${task.id}: ${task.description}`);
  const done = goal.tasks.filter(({ status }) => status === 'done').length;
  if (done === MIS_SPECIFIED_AFTER && goal.criteria.every(({ status }) => status === 'pending')) {
    change.log(goal, 'warning', `Goal may be mis-specified: ${done} tasks are done and no criterion is met`);
  }
  return task;
}

export function failTask(change: Change, goal: Goal, id: string, reason: string): Task {
  const task = openTask(goal, id);
  const strikes = (goal.retry_counts[task.id] ?? 0) + 1;
  task.status = 'failed';
  task.owner = null;
  task.failures = [...task.failures.slice(1 - FAILURES_KEPT), reason];
  goal.retry_counts[task.id] = strikes;
  goal.allowance.task_failures += 1;
  change.log(goal, 'task failed', `${task.id}: ${reason}`);
  if (strikes < MAX.taskFailures) {
    change.log(goal, 're-planning', `${task.id} needs another approach (failure ${strikes} of ${MAX.taskFailures})`);
  } else if (goal.status === 'active') {
    const failed = `Task ${task.id} (${clip(task.description, 200)}) failed ${strikes} times in a row: ${reason}`;
    const nothingNew = goal.allowance.task_failures >= MAX.taskFailures;
    block(change, goal, 'strikes', failed, ...(nothingNew ? ['No alternative approaches found'] : []));
  }
  return task;
}
