import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isGoalError } from '../../../shared/errors.ts';
import { addCriterion, removeCriterion } from '../../../shared/goal/amending.ts';
import { buildGoal, install } from '../../../shared/goal/authoring.ts';
import { applyTransition } from '../../../shared/goal/change.ts';
import { abandon, achieve, block, pause, resume, snooze, unblock } from '../../../shared/goal/lifecycle.ts';
import { checksOf, definitionOf, isLive, isManual } from '../../../shared/goal/queries.ts';
import { recordResults } from '../../../shared/goal/results.ts';
import { accept, claim, recordComparison, reject } from '../../../shared/goal/review.ts';
import { goalSchema, stateSchema } from '../../../shared/goal/schema.ts';
import { decideStop, lastKnownResults } from '../../../shared/goal/stop-decision.ts';
import { applyStop } from '../../../shared/goal/stop-transition.ts';
import { addTask, failTask, finishTask } from '../../../shared/goal/tasks.ts';
import { goalTerms } from '../../../shared/goal/terms.ts';
import { assignRole, seeSession } from '../../../shared/goal/workers.ts';

const actor = { role: 'user', via: 'rpc', identified: 'test', user: 'tester', session: 's' } as const;
const NOW = Date.parse('2027-01-01T00:00:00Z');
const MAX_STOPS = 6;
const FIRST_RUN = { runsTests: false, lacksDependency: false, lacksTests: false, isUndisturbed: true };

function newState() {
  const terms = goalTerms.parse({
    statement: 'x',
    criteria: [{ description: 'a', verify_command: 'a' }],
    tasks: ['t'],
    limits: { stops: MAX_STOPS },
  });
  const settings = goalSchema.pick({ limits: true, guard: true, outputs: true, watch: true, protect: true }).parse({});
  return applyTransition(stateSchema.parse({}), actor, NOW, (change) => {
    install(change, buildGoal(terms, { id: 'g', at: change.at, cwd: '', session: null, settings }), { replace: false });
    assignRole(change, seeSession(change, { id: 's' }, true), true);
  }).state;
}

function runChecks(change: any, goal: any, kinds: string[]) {
  const verdicts = checksOf(goal).map((check, index) => {
    const facts = {
      reason: '',
      exit_code: 0,
      figures: {},
      excerpt: '',
      environment: null,
      signature: '',
      log: null,
      commit: null,
    };
    const result: any = {
      ...facts,
      kind: kinds[index % kinds.length],
      run: `${change.now}`,
      tree: 't',
      at: change.at,
      duration_ms: 0,
    };
    return {
      id: check.id,
      definition: definitionOf(check),
      result,
      startingRun: check.start.state === 'pending' ? FIRST_RUN : undefined,
    };
  });
  recordResults(change, goal, verdicts);
}

const stop = (change: any, goal: any, content: string) =>
  applyStop(change, goal, {
    session: 's',
    freshness: { ...lastKnownResults(goal), content },
    canWait: false,
    now: change.now,
  });

const STEPS: Record<string, (change: any, goal: any, id: string) => unknown> = {
  pause: (change, goal) => pause(change, goal),
  resume,
  unblock,
  block: (change, goal) => block(change, goal, 'agent', 'why'),
  snooze: (change, goal) => snooze(change, goal, 2_500, 'why'),
  pass: (change, goal) => runChecks(change, goal, ['met']),
  fail: (change, goal) => runChecks(change, goal, ['met', 'unmet'].reverse()),
  mixed: (change, goal) => runChecks(change, goal, ['met', 'unknown']),
  weaken: (_change, goal, id) =>
    recordComparison(goal, { findings: [{ id, path: id, kind: 'test_changed', detail: '' }], approved: [], added: [] }),
  addCheck: (change, goal, id) => addCriterion(change, goal, { description: id, verify_command: id }, ''),
  addManual: (change, goal, id) => addCriterion(change, goal, { description: id }, ''),
  remove: removeCriterion,
  claim: (change, goal, id) => claim(change, goal, id, 'evidence'),
  accept: (change, goal) => accept(change, goal, undefined),
  signOff: accept,
  reject: (change, goal, id) => reject(change, goal, id, 'why'),
  addTask: (change, goal, id) => addTask(change, goal, { description: id, criteria: [id] }),
  failTask: (change, goal) => failTask(change, goal, 't1', 'why'),
  finishTask: (change, goal) => finishTask(change, goal, 't1'),
  stop,
  override: (change, goal) => achieve(change, goal, 'overridden', 'why'),
  abandon: (change, goal) => abandon(change, goal, 'why'),
};

const EDGES = ['active paused', 'paused active', 'active blocked', 'blocked active'];

const steps = fc.array(
  fc.tuple(
    fc.oneof(
      { weight: 3, arbitrary: fc.constantFrom('stop', 'pass', 'fail', 'signOff') },
      { weight: 5, arbitrary: fc.constantFrom(...Object.keys(STEPS)) },
    ),
    fc.constantFrom('c1', 'c2', 'c3'),
  ),
  { maxLength: 40, size: 'max' },
);

/** The state after each step. A step that is refused changes nothing. */
function* walk(script: [string, string][]) {
  let state = newState();
  for (const [index, [name, id]] of script.entries()) {
    const before = state;
    const frozen = JSON.stringify(before);
    try {
      state = applyTransition(state, actor, NOW + index * 1_000, (change) =>
        STEPS[name]?.(change, change.state.goals[0], id),
      ).state;
    } catch (error) {
      if (!isGoalError(error)) throw error;
    }
    expect(JSON.stringify(before)).toBe(frozen);
    yield { before: before.goals[0] as any, goal: state.goals[0] as any, state };
  }
}

describe('FR-010 FR-014: whatever happens to a goal', () => {
  test('it follows the diagram, stays well-formed, and is proven only when everything holds', () => {
    const endings = new Set();
    fc.assert(
      fc.property(steps, (script) => {
        for (const { before, goal, state } of walk(script)) {
          expect(stateSchema.parse(JSON.parse(JSON.stringify(state)))).toEqual(state);
          if (before.status !== goal.status) {
            expect(EDGES.includes(`${before.status} ${goal.status}`) || (isLive(before) && !isLive(goal))).toBe(true);
            expect(goal.progress.length).toBeGreaterThan(before.progress.length);
          }
          const ids = goal.criteria.map(({ id }: any) => id);
          expect(ids.length).toBeGreaterThan(0);
          expect(new Set(ids).size).toBe(ids.length);
          expect(goal.tasks.flatMap(({ criteria }: any) => criteria).filter((id: string) => !ids.includes(id))).toEqual(
            [],
          );
          expect(goal.blockers.length > 0).toBe(goal.status === 'blocked');
          endings.add(goal.ending?.how);
          if (!isLive(before) || !/proven|signed_off/.test(goal.ending?.how)) continue;
          expect(goal.weakening.findings).toEqual([]);
          expect(
            goal.criteria.every((each: any) => (isManual(each) ? each.sign_off : each.result.kind === 'met')),
          ).toBe(true);
          expect(goal.start === 'red' || goal.criteria.some(isManual)).toBe(true);
        }
      }),
      { seed: 5, numRuns: 400 },
    );
    expect([...endings].sort()).toEqual(['abandoned', 'overridden', 'proven', 'signed_off', undefined]);
  });

  test('its worker is let go within the budget of stops', () => {
    fc.assert(
      fc.property(steps, (script) => {
        const stops = Array.from({ length: MAX_STOPS + 4 }, (_, index): [string, string] => [
          'stop',
          `content ${index}`,
        ]);
        const { goal } = [...walk([...script, ...stops])].at(-1) as any;
        const facts = { session: 's', freshness: lastKnownResults(goal), canWait: false, now: NOW + 1e6 };
        expect(decideStop(goal, facts).kind).toBe('allow');
      }),
      { seed: 6, numRuns: 150 },
    );
  });
});
