import { useContext } from 'preact/hooks';
import { isLive } from '../../../shared/goal/queries.ts';
import type { Diff, View } from '../api.ts';
import { Activities } from './activity.tsx';
import { Feedback } from './answer.tsx';
import { Changes } from './changes.tsx';
import { Controls } from './controls.tsx';
import { Criteria } from './criteria.tsx';
import { pathOf, useReading } from './daemon.ts';
import { NewTests } from './new-tests.tsx';
import { Progress } from './progress.tsx';
import { ReceiptCard } from './receipt.tsx';
import { AwaitingReview } from './review.tsx';
import { Merge } from './run.tsx';
import { type Shown, Summary } from './summary.tsx';
import { Timeline } from './timeline.tsx';
import { OtherGoals, Sessions, Tasks, Terms } from './work.tsx';

export function GoalPage({ goal, view }: Shown) {
  const { run } = view;
  const isRunning = isLive(goal) && !view.isPast;
  const { presses } = useContext(Controls);
  const version = [view.tree, goal.status, run?.state, run?.commit, view.branch, presses].join();
  const diff = useReading<Diff>(pathOf('diff', view.subject), version);
  const hasDiff = !view.isPast || !!run;
  const work = [<NewTests key="tests" goal={goal} />, hasDiff && <Changes key="changes" diff={diff} />];
  const progress = [
    view.trail && <Progress key="charts" goal={goal} view={view} trail={view.trail} />,
    <div key="columns" class="columns">
      <div>
        <Criteria goal={goal} view={view} />
        <Activities view={view} />
        <Feedback goal={goal} />
        <Tasks goal={goal} />
        <Terms goal={goal} />
      </div>
      <div>
        {view.trail && <Timeline trail={view.trail} now={view.now} />}
        {isRunning && !run && <Sessions view={view} />}
        {!view.isPast && !run && <OtherGoals view={view} />}
      </div>
    </div>,
  ];
  const isWorkDone = goal.blocked_kind === 'review' || goal.status === 'achieved';
  return (
    <>
      <Summary goal={goal} view={view} />
      {isRunning && <AwaitingReview goal={goal} view={view} tree={diff.isCurrent ? diff.answer?.tree : undefined} />}
      {run && <Merge run={run} branch={view.branch} isRead={!!diff.isCurrent} />}
      {isWorkDone ? [...work, ...progress] : [...progress, ...work]}
      <ReceiptCard goal={goal} view={view} />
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
