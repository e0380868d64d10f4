import { describe, expect, test } from 'vitest';
import { idOfStatement, idOfTicket, unusedId } from '../../../client/commands/runs/ids.ts';
import { nextTimeOfDay } from '../../../client/commands/runs/limits.ts';
import { slashArguments } from '../../../client/commands/slash-line.ts';
import { afterTurn } from '../../../client/runner/after-turn.ts';
import { mustInterrupt, nextStep, standingOf } from '../../../client/runner/next-step.ts';
import { goalSchema } from '../../../shared/goal/schema.ts';
import { newRun } from '../../../shared/runs/run.ts';

const NOW = Date.parse('2030-01-01T00:00:00Z');
const at = (ms: number) => new Date(NOW + ms).toISOString();

const PLAN = { id: 'a', batch: 'one', agent: { host: 'claude' }, after: [], jobs: 1, deadline: null, budget: null };
const runOf = (fields = {}) => ({ ...newRun(PLAN as any), ...fields });
const goalOf = (fields = {}) => goalSchema.parse({ id: 'g', statement: 'Do it', ...fields });
const begun = (fields = {}) => runOf({ goal_id: 'g', state: 'working', ...fields });
const other = (fields = {}) => runOf({ id: 'b', ...fields });

const factsOf = (run: any, { goal = run.goal_id ? {} : undefined, others = [], environment = 'held' }: any = {}) => ({
  now: NOW,
  goal: goal ? goalOf(goal) : undefined,
  runs: [run, ...others],
  environment,
});

const limit = { until: NOW + 5_000, reason: 'Used up', is_shared: true };
const budget = { id: 'x', max_usd: 3, from_usd: 0 };
const blocked = (blocked_kind: string) => ({ status: 'blocked', blocked_kind, blockers: ['Why'] });
const ended = (how: string) => ({ status: 'achieved', ending: { how, reason: 'So', by: 'goald' } });
const overTime = { limits: { time_ms: 1 }, usage: { time_ms: 2 } };
const limitedReview = { outcome: 'skipped', subject: '', at: at(-1), resets_at: at(9_000) };
const link = { id: 'a', branch: 'goald/a', checkout: '/' };

describe('the next step', () => {
  test.each([
    ['a new run', runOf(), {}, { kind: 'prepare' }],
    ['no free place', runOf(), { others: [other({ state: 'verifying' })] }, { kind: 'queue' }],
    [
      'a larger --jobs of another batch',
      runOf(),
      { others: [other({ state: 'working', jobs: 2 })] },
      { kind: 'prepare' },
    ],
    ['a run that waits holds no place', runOf(), { others: [other({ state: 'waiting' })] }, { kind: 'prepare' }],
    [
      'a predecessor at work',
      runOf({ after: ['b'], jobs: 2 }),
      { others: [other({ state: 'working' })] },
      { kind: 'queue', isStuck: false },
    ],
    [
      'a failed predecessor',
      runOf({ after: ['b'] }),
      { others: [other({ state: 'failed' })] },
      { kind: 'queue', isStuck: true },
    ],
    ['a ready predecessor', runOf({ after: ['b'] }), { others: [other({ state: 'ready' })] }, { kind: 'prepare' }],
    [
      "another run's limit on the host",
      runOf(),
      { others: [other({ state: 'waiting', wait: limit })] },
      { kind: 'wait', until: limit.until },
    ],
    [
      'a limit on another host',
      runOf(),
      { others: [other({ wait: limit, agent: { host: 'pi' } })] },
      { kind: 'prepare' },
    ],
    ['a verdict needs no model', begun({ next: 'verdict' }), { others: [other({ wait: limit })] }, { kind: 'verdict' }],
    [
      'a snooze',
      begun(),
      { goal: { snooze: { at: at(0), until: at(7), reason: 'CI' } } },
      { kind: 'wait', until: NOW + 7 },
    ],
    [
      "the reviewer's limit",
      begun({ next: 'verdict' }),
      { goal: { run: link, review: { last: limitedReview } } },
      { kind: 'wait', until: NOW + 9_000 },
    ],
    ['--until', runOf({ deadline: NOW }), {}, { state: 'stopped' }],
    [
      "the batch's dollars",
      begun({ budget, cost_usd: 1 }),
      { others: [other({ budget, review: { cost_usd: 2 } })] },
      { state: 'stopped' },
    ],
    ['dollars from before a resume', begun({ budget: { ...budget, from_usd: 3 }, cost_usd: 4 }), {}, { kind: 'turn' }],
    [
      'a bad key in the batch',
      runOf(),
      { others: [other({ state: 'needs_you', refusal: 'Bad key' })] },
      { state: 'stopped', reason: 'Bad key' },
    ],
    ['a sign-in that is on its way', begun(), { environment: 'expected' }, { kind: 'none' }],
    ['a lost sign-in', begun(), { environment: 'lost' }, { state: 'stopped', needs: 'resume' }],
    ['a spent time budget', begun(), { goal: overTime }, { kind: 'verdict' }],
    ['no progress', begun(), { goal: blocked('no_progress') }, { kind: 'fresh_session' }],
    ['no progress again', begun({ last_session: 'Stuck' }), { goal: blocked('no_progress') }, { state: 'needs_you' }],
    ['a question', begun(), { goal: blocked('agent') }, { state: 'needs_you', needs: 'answer', reason: 'Why' }],
    ['a proof', begun(), { goal: ended('proven') }, { state: 'proven' }],
    ['an override is no proof', begun(), { goal: ended('overridden') }, { state: 'signed_off' }],
    ['a merge of signed-off work', begun({ was_signed_off: true }), { goal: ended('proven') }, { state: 'signed_off' }],
    ['a cleared goal', begun(), { goal: null }, { state: 'stopped' }],
    [
      'an answer',
      begun({ state: 'needs_you', parked_on: standingOf(goalOf(blocked('agent'))) }),
      {},
      { kind: 'reopen' },
    ],
    ['a stopped run', begun({ state: 'stopped', parked_on: standingOf(goalOf()) }), {}, { kind: 'none' }],
  ])('%s', (_name, run, facts, step) => expect(nextStep(run, factsOf(run, facts))).toMatchObject(step));
});

describe('a turn is cut short', () => {
  const blockedAt = (ms: number) => ({ ...blocked('agent'), progress: [{ at: at(ms), action: 'blocked', note: '' }] });
  test.each([
    ['not while all is well', begun(), {}, false],
    ['by a pause', begun(), { status: 'paused' }, true],
    ['not for its last words', begun(), blockedAt(-1_000), false],
    ['long after a block', begun(), blockedAt(-120_000), true],
    ['not while a host wraps up', begun(), overTime, false],
    ['when it does not wrap up', begun(), { ...overTime, allowance: { overrun_reported: true } }, true],
    ['by the cap', begun({ budget, cost_usd: 3 }), {}, true],
  ])('%s', (_name, run, goal, isCut) =>
    expect(mustInterrupt(run, { kind: 'turn' }, factsOf(run, { goal }))).toBe(isCut),
  );
});

describe('after a turn', () => {
  const waitAfter = (run: any, end: any) => afterTurn(run, end, NOW).changes.wait;
  const command = { agent: { command: 'x' } };

  test('exit 75 waits ten seconds, then longer, and only for that run', () => {
    const waits = [0, 1, 50].map((limits) =>
      waitAfter(begun({ ...command, limits }), { kind: 'limit', resetsAt: null }),
    );
    expect(waits.map(({ until, is_shared }) => [until - NOW, is_shared])).toEqual([
      [10_000, false],
      [20_000, false],
      [900_000, false],
    ]);
  });

  test("a host's limit is waited out until its reset", () => {
    expect(waitAfter(begun(), { kind: 'limit', resetsAt: NOW + 60_000 })).toMatchObject({
      until: NOW + 61_000,
      is_shared: true,
    });
  });

  test('crashes are tried again a bounded number of times', () => {
    const outcomes = [5, 6].map((failures) =>
      afterTurn(begun({ failures }), { kind: 'interrupted', detail: 'Died' }, NOW),
    );
    expect(outcomes.map(({ parking }) => parking?.state)).toEqual([undefined, 'failed']);
  });
});

test('ids are short, safe and unused', () => {
  expect(['The importer reads CSV', 'Ünïcode; $(rm) ../..', '日本語'].map(idOfStatement)).toEqual([
    'importer-reads-csv',
    'unicode-rm',
    'run',
  ]);
  expect(unusedId(idOfTicket('CSV importer'), new Set(['csv-importer', 'csv-importer-2']))).toBe('csv-importer-3');
});

test('--until is the next time that the clock shows it', () => {
  const evening = new Date(2030, 0, 1, 22).getTime();
  expect([nextTimeOfDay('7:00', evening), nextTimeOfDay('23:30', evening)]).toEqual([
    +new Date(2030, 0, 2, 7),
    +new Date(2030, 0, 1, 23, 30),
  ]);
});

test('in a host, "run the migration" is a statement', () => {
  expect(slashArguments('run the migration', 's')).toEqual(['set', '--', 'run the migration']);
});
