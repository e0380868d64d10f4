import * as z from 'zod';
import { MAX } from '../../goal/limits.ts';
import { taskSchema } from '../../goal/schema.ts';
import { duration, taskTerms, text } from '../../goal/terms.ts';
import { method } from './definition.ts';
import { id, ownGoal, reason, told } from './fields.ts';

export const workMethods = {
  'goal.progress': method({
    summary: 'Records a note; adds, starts, finishes or fails tasks.',
    access: 'anyone',
    tool: 'update_progress',
    params: {
      note: text('The note', MAX.note).optional(),
      add: z.array(taskTerms.shape.description).max(MAX.listItems).default([]),
      start: id.optional(),
      done: id.optional(),
      fail: z.object({ id, reason }).optional(),
      ...ownGoal,
    },
    result: told,
  }),
  'goal.note': method({
    summary: 'Adds a note to the progress log.',
    access: 'anyone',
    verb: 'note',
    params: { text: text('The note', MAX.note), ...ownGoal },
    result: z.boolean(),
  }),
  'goal.claim': method({
    summary: 'Claims a manual criterion, for the user to accept or reject.',
    access: 'anyone',
    verb: 'claim',
    params: { id, evidence: text('The evidence', MAX.note), ...ownGoal },
    result: z.boolean(),
  }),
  'goal.snooze': method({
    summary: 'Lets you stop for a time (such as 15m) while you wait for something.',
    access: 'anyone',
    verb: 'snooze',
    tool: 'snooze_goal',
    params: { duration, reason, ...ownGoal },
    result: told,
  }),
  'task.add': method({
    summary: 'Adds a task.',
    access: 'anyone',
    verb: 'task add',
    params: { ...taskTerms.shape, ...ownGoal },
    result: taskSchema,
  }),
  'task.start': method({
    summary: 'Gives a task to the calling session.',
    access: 'anyone',
    verb: 'task start',
    params: { id, ...ownGoal },
    result: taskSchema,
  }),
  'task.done': method({
    summary: 'Finishes a task.',
    access: 'anyone',
    verb: 'task done',
    params: { id, ...ownGoal },
    result: taskSchema,
  }),
  'task.fail': method({
    summary: 'Records a failed approach. The third in a row blocks the goal.',
    access: 'anyone',
    verb: 'task fail',
    params: { id, reason, ...ownGoal },
    result: told.extend({ task: taskSchema }),
  }),
};
