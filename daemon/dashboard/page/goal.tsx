import { isLive } from '../../../shared/goal/queries.ts';
import type { View } from '../api.ts';
import { Criteria } from './criteria.tsx';
import { Progress } from './progress.tsx';
import { AwaitingReview } from './review.tsx';
import { type Shown, Summary } from './summary.tsx';
import { Timeline } from './timeline.tsx';
import { OtherGoals, Sessions, Tasks, Terms } from './work.tsx';

export function GoalPage({ goal, view, presses }: Shown & { presses: number }) {
  const isRunning = isLive(goal) && !view.isPast;
  return (
    <>
      <Summary goal={goal} view={view} />
      {isRunning && <AwaitingReview goal={goal} presses={presses} />}
      {view.trail && <Progress goal={goal} view={view} trail={view.trail} />}
      <div class="columns">
        <div>
          <Criteria goal={goal} view={view} />
          <Tasks goal={goal} />
          <Terms goal={goal} />
        </div>
        <div>
          {view.trail && <Timeline trail={view.trail} now={view.now} />}
          {isRunning && <Sessions view={view} />}
          {!view.isPast && <OtherGoals view={view} />}
        </div>
      </div>
    </>
  );
}

export const NoGoal = ({ view }: { view: View }) => (
  <>
    {!view.draft && (
      <section class="card empty">
        <h1>This project has no goal</h1>
        <p class="dim">Set one in a terminal, and it appears here.</p>
        <code>goalctl set "All tests pass" --check "npm test"</code>
      </section>
    )}
    <OtherGoals view={view} />
  </>
);
