import { expect, test } from 'vitest';
import { buildGoal, install } from '../../../shared/goal/authoring.ts';
import { applyTransition } from '../../../shared/goal/change.ts';
import { definitionOf } from '../../../shared/goal/queries.ts';
import { recordResults } from '../../../shared/goal/results.ts';
import { goalSchema, stateSchema } from '../../../shared/goal/schema.ts';
import { goalTerms } from '../../../shared/goal/terms.ts';

const actor = { role: 'user', via: 'rpc', identified: 'test', user: 'tester' } as const;

/** The goal after a run of its one check, which was edited between the start of that run and its record. */
function recordAfterEdit(edit: object, kind: string) {
  const terms = goalTerms.parse({ statement: 'x', criteria: [{ description: 'a', verify_command: 'npm test' }] });
  const settings = goalSchema.pick({ limits: true, guard: true, outputs: true, watch: true, protect: true }).parse({});
  return applyTransition(stateSchema.parse({}), actor, 0, (change) => {
    install(change, buildGoal(terms, { id: 'g', at: change.at, cwd: '', session: null, settings }), { replace: false });
    const [goal] = change.state.goals;
    const [check] = goal.criteria;
    const verdict: any = { id: check.id, definition: definitionOf(check), result: { kind, run: 'r', figures: {} } };
    Object.assign(check, edit);
    recordResults(change, goal, [{ ...verdict, startingRun: { isUndisturbed: true } }]);
  }).state.goals[0];
}

// The daemon cancels a round once such an edit is saved. That is too late when the edit and the result share a write.
test.each([
  { verify_command: 'npm run lint' },
  { verify_pattern: 'ok' },
  { verify_report: 'junit.xml' },
  { verify_expect: 'failed == 0' },
  { cwd: 'pkg' },
  { inputs: ['pkg'] },
  { timeout_ms: 1_000 },
])('a result is dropped if the check was edited while it ran: %j', (edit) => {
  for (const kind of ['met', 'unmet']) {
    expect(recordAfterEdit(edit, kind)).toMatchObject({
      start: 'unknown',
      criteria: [{ status: 'pending', result: null, has_failed: false }],
    });
  }
});

test('a result is kept if only the description was edited', () => {
  expect(recordAfterEdit({ description: 'b' }, 'met').criteria[0]).toMatchObject({ status: 'met' });
});
