import { expect, test } from 'vitest';
import { goalSchema } from '../../shared/goal/schema.ts';
import { feedbackText } from '../../shared/goal/wording/feedback.ts';
import { migrateState } from '../../shared/project/migrations.ts';
import { openProject } from '../support/project.ts';

const ANSWERED = 'To «Round up or down?» the user answered «Yes, round down»';

test('an answer continues the goal, and reaches the worker, its holds, a compaction and a later session', async () => {
  const project = await openProject();
  await project.set();
  const worker = await project.worker();
  await worker.ctl('block', 'Round up or down?');
  await worker.stop();
  expect((await worker.ctl('answer', 'Up')).code).toBe(3);
  expect((await worker.shell('goalctl answer Up')).denied).toContain('Only the user');

  expect((await project.ctl('answer', 'Yes,', 'round', 'down')).out).toContain('Goal active');
  expect((await project.goal()).feedback).toMatchObject([
    { kind: 'answer', about: 'Round up or down?', text: 'Yes, round down' },
  ]);
  expect((await project.ctl('status')).out).toContain('Round up or down? → Yes, round down');
  expect((await worker.prompt()).context.split(ANSWERED)).toHaveLength(2);
  expect((await worker.stop()).hold).toContain(ANSWERED);
  expect((await worker.start('compact')).context).toContain(ANSWERED);

  await worker.ctl('block', 'Which currency?');
  expect((await worker.slash("unblock It's euros")).prompt).toContain("the user answered «It's euros»");
  expect((await worker.slash('answer And no cents')).prompt).toContain('The user said «And no cents»');
  await worker.end();
  await project.restart();
  expect((await project.session('later').start()).context).toMatch(/round down»\n.*euros»\n.*no cents»/);
  expect((await project.rpc('goal.describe')).result.standing).toContain(ANSWERED);
});

test('every rejection stays, and a sign-off settles only its own', async () => {
  const project = await openProject();
  await project.set('Write the docs', '--manual', 'The guide', '--manual', 'The reference');
  const worker = await project.worker();
  for (const id of ['c1', 'c2']) await worker.ctl('claim', id, 'Written');
  await worker.stop();
  const refusal = await project.ctl('answer', 'Fine');
  expect([refusal.code, refusal.err]).toEqual([3, expect.stringContaining('awaits your review')]);

  await project.ctl('reject', 'c1', 'Too thin');
  await project.ctl('reject', 'c2', 'No examples');
  await project.ctl('accept', 'c1');
  expect((await project.goal()).rejection).toBe('c2: No examples');
  expect((await worker.start('compact')).context).toContain(
    'Earlier, the user rejected «c1: Too thin»\nThe user rejected «c2: No examples»',
  );
});

const goalWith = (fields: object) => goalSchema.parse({ id: 'g', statement: 'Fix it', ...fields });

test('a rejection that was stored alone becomes the first feedback', () => {
  const [goal] = migrateState({ goals: [goalWith({ rejection: 'c2: Missing: the API page' })] }).goals;
  expect(feedbackText(goal)).toBe('The user rejected «c2: Missing: the API page»');
});

test.each([
  [
    'many',
    Array.from({ length: 50 }, (_, index) => ({ kind: 'answer', about: 'Which?', text: `No. ${index}` })),
    'No. 49',
  ],
  ['long', [{ kind: 'answer', about: '»?'.repeat(900), text: 'Так '.repeat(2_000) }], 'answered «Так Так'],
])('%s answers keep to their room, the newest first', (_name, feedback, newest) => {
  const text = feedbackText(goalWith({ feedback }), 800);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(800);
  expect(text).toContain(newest);
  expect(text).toContain('Cut short');
});
