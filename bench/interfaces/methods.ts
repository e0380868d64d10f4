import type { methods } from '../../shared/rpc/methods.ts';
import { setGoal, TERMS } from './inputs.ts';
import type { Part } from './timer.ts';

const SESSION = { via: 'slash', host: 'claude', session: 'bench' };

const METHODS: [keyof typeof methods, object?][] = [
  ['goal.status'],
  ['goal.changed', { after: 0 }],
  ['goal.describe'],
  ['goal.evaluate'],
  ['goal.check'],
  ['goal.complete'],
  ['goal.review'],
  ['goal.diff'],
  ['goal.note', { text: 'A note' }],
  ['goal.progress', { note: 'A note' }],
  ['goal.claim', { id: 'c2', evidence: 'evidence' }],
  ['goal.accept', { id: 'c2' }],
  ['goal.reject', { id: 'c2', reason: 'why' }],
  ['goal.snooze', { duration: 1, reason: 'why' }],
  ['goal.block', { reason: 'why' }],
  ['alarm.cancel'],
  ['goal.unblock'],
  ['goal.block', { reason: 'Which one?' }],
  ['goal.answer', { text: 'This one' }],
  ['goal.pause'],
  ['goal.resume'],
  ['goal.leave', { caller: SESSION }],
  ['goal.start', { caller: SESSION }],
  ['goal.request', { caller: SESSION }],
  ['goal.propose', TERMS],
  ['goal.discard'],
  ['goal.merge', TERMS],
  [
    'goal.edit',
    { ...TERMS, criteria: TERMS.criteria.map((criterion, index) => ({ ...criterion, id: `c${index + 1}` })) },
  ],
  ['alarm.play'],
  ['dashboard.open'],
  ['rpc.discover'],
];

export const timeMethods: Part = async (timer) => {
  const { project } = timer;
  const latest = async (list: string) => (await project.rpc('goal.status')).goal[list].at(-1).id;
  project.hook('UserPromptSubmit', { prompt: 'carry on' });
  await timer.method('task.add', { description: 'A task' });
  const id = await latest('tasks');
  await timer.method('task.start', { id });
  await timer.method('task.fail', { id, reason: 'why' });
  await timer.method('task.done', { id });
  await timer.method('criterion.add', { description: 'More docs' });
  await timer.method('criterion.remove', { id: await latest('criteria') });
  for (const [name, params] of METHODS) await timer.method(name, params);
};

export const timeEndingMethods: Part = async (timer) => {
  await timer.project.rpc('goal.propose', TERMS);
  await timer.method('goal.approve', { replace: true, allow: true });
  await timer.method('goal.achieve');
  await timer.method('goal.clear');
  await timer.method('goal.set', { ...TERMS, allow: true });
  await timer.method('goal.abandon', { reason: 'why' });
  await setGoal(timer.project);
};
