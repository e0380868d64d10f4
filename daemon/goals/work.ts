import { badInput } from '../../shared/errors.ts';
import { snapshot } from '../../shared/goal/change.ts';
import { snooze } from '../../shared/goal/lifecycle.ts';
import { addNote, claim } from '../../shared/goal/review.ts';
import { addTask, failTask, finishTask, startTask } from '../../shared/goal/tasks.ts';
import { progressText } from '../../shared/goal/wording/briefing.ts';
import { afterFailure, afterSnooze } from '../../shared/goal/wording/replies.ts';
import type { Handlers } from '../runtime/handlers.ts';
import type { Store } from '../store/store.ts';
import { changeGoal } from './selection.ts';

const RECORD = 'record progress on';

type Names = `goal.${'note' | 'claim' | 'snooze' | 'progress'}` | `task.${'add' | 'start' | 'done' | 'fail'}`;

export const workHandlers = (store: Store): Handlers<Names> => ({
  'goal.note': (params, call) =>
    changeGoal(store, params, call, call.actor.role === 'user' ? 'change' : RECORD, (change, goal) => {
      addNote(change, goal, params.text);
      return true;
    }),

  'goal.claim': (params, call) =>
    changeGoal(store, params, call, RECORD, (change, goal) => {
      claim(change, goal, params.id, params.evidence);
      return true;
    }),

  'goal.snooze': (params, call) =>
    changeGoal(store, params, call, 'work on', (change, goal) => {
      snooze(change, goal, params.duration, params.reason);
      return { text: afterSnooze(params.duration) };
    }),

  'goal.progress': ({ note, add, start, done, fail, ...selector }, call) =>
    changeGoal(store, selector, call, RECORD, (change, goal) => {
      if (!note && !start && !done && !fail && add.length === 0) {
        throw badInput('Give a note, or add, start, done or fail.');
      }
      if (note) addNote(change, goal, note);
      if (done) finishTask(change, goal, done);
      const failed = fail && failTask(change, goal, fail.id, fail.reason);
      const added = add.map((description) => addTask(change, goal, { description }).id);
      if (start) startTask(change, goal, start);
      const head = added.length > 0 ? `Recorded, and added ${added.join(', ')}.` : 'Recorded.';
      return {
        text: `${head}\n${failed ? afterFailure(goal, failed) : progressText(goal, call.actor.session ?? null)}`,
      };
    }),

  'task.add': (params, call) =>
    changeGoal(store, params, call, RECORD, (change, goal) => addTask(change, goal, params)),

  'task.start': (params, call) =>
    changeGoal(store, params, call, RECORD, (change, goal) => startTask(change, goal, params.id)),

  'task.done': (params, call) =>
    changeGoal(store, params, call, RECORD, (change, goal) => finishTask(change, goal, params.id)),

  'task.fail': (params, call) =>
    changeGoal(store, params, call, RECORD, (change, goal) => {
      const task = failTask(change, goal, params.id, params.reason);
      return { task: snapshot(task), text: afterFailure(goal, task) };
    }),
});
