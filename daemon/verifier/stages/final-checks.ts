import { areFinalChecksDue } from '../../../shared/goal/final-checks.ts';
import type { Goal } from '../../../shared/goal/schema.ts';
import type { Checks } from '../../checks/checks.ts';
import type { Stage, Subject } from './stage.ts';

/** Asks whether the final checks pass. Their results are recorded and reused as any check's are. */
export class FinalChecksStage implements Stage {
  readonly #checks: Checks;
  readonly activity = 'running the final checks';
  readonly runsOnCheck = true;
  readonly precedesFindings = true;

  constructor({ checks }: { checks: Checks }) {
    this.#checks = checks;
  }

  isDue(goal: Goal, { since }: Subject): boolean {
    return (
      goal.criteria.some(({ final }) => final) && areFinalChecksDue(goal, this.#checks.freshness(goal, since).current)
    );
  }

  run(goal: Goal, { since }: Subject, signal: AbortSignal): Promise<void> {
    return this.#checks.runFinal(goal, since ?? this.#checks.now(), signal);
  }
}
