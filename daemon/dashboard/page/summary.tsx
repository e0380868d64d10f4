import { canMove } from '../../../shared/goal/moves.ts';
import { isLive, onlyReviewIsLeft, spentOf, usageOf } from '../../../shared/goal/queries.ts';
import type { Goal, Usage } from '../../../shared/goal/schema.ts';
import { isParked } from '../../../shared/runs/run.ts';
import { formatDuration, plain, shortId } from '../../../shared/text.ts';
import { outlineOf, takesAnswer, type View } from '../api.ts';
import { AnswerBox } from './answer.tsx';
import { Press, PressWithReason } from './controls.tsx';
import { ago, capitalize, formatCount, formatDollars, formatMoment } from './format.ts';
import { headlineOf } from './headline.ts';
import { criterionLabel, goalLabel, outcomeLabel } from './labels.ts';
import { Badge, Banner, Stat } from './parts.tsx';
import { RunRemarks } from './run.tsx';
import { runLabel } from './run-labels.ts';

export interface Shown {
  goal: Goal;
  view: View;
}

function Moves({ goal, view }: Shown) {
  const move = (['pause', 'resume', 'unblock'] as const).find((name) => canMove(goal, name));
  if (!move) return null;
  const { subject } = view;
  const isMoot = onlyReviewIsLeft(goal) || (move === 'pause' && !!view.run && isParked(view.run));
  const isNextStep = move !== 'pause' && !takesAnswer(goal);
  return (
    <div class="buttons">
      {!isMoot && (
        <Press button={{ name: move, ...subject }} look={isNextStep ? 'primary' : undefined}>
          {capitalize(move)}
        </Press>
      )}
      <PressWithReason
        title="Abandon this goal?"
        detail="The agent is released, and the goal cannot be taken up again. It stays in the history."
        usualReason="Abandoned by the user"
        button={(reason) => ({ name: 'abandon', ...subject, reason })}
      >
        Abandon
      </PressWithReason>
    </div>
  );
}

const METERS: [keyof Usage, string, (amount: number) => string][] = [
  ['time_ms', 'Time active', formatDuration],
  ['stops', 'Stops', String],
  ['tokens', 'Tokens', formatCount],
];

function Figures({ goal, view }: Shown) {
  const [used, spent] = [usageOf(goal, view.now), spentOf(goal, view.now)];
  const met = goal.criteria.filter(({ id, status }) => status === 'met' && !view.outdated.includes(id)).length;
  return (
    <dl class="stats">
      <Stat label="Criteria met" value={String(met)} of={`of ${goal.criteria.length}`}>
        <div class="bar">
          {goal.criteria.map((criterion) => (
            <i key={criterion.id} class={criterionLabel(criterion, view).tone} />
          ))}
        </div>
      </Stat>
      {METERS.map(([meter, label, format]) => {
        const budget = isLive(goal) && !view.isPast ? goal.limits[meter] : null;
        if (!budget) return <Stat key={meter} label={label} value={format(used[meter])} />;
        // Unblocking grants the whole budget again.
        const inAll = format(used[meter]) === format(spent[meter]) ? '' : ` (${format(used[meter])} in all)`;
        const share = Math.min(1, spent[meter] / budget);
        return (
          <Stat key={meter} label={label} value={format(spent[meter])} of={`of ${format(budget)}${inAll}`}>
            <div class="bar track">
              <i class={share >= 0.9 ? 'warn' : 'busy'} style={{ maxWidth: `${share * 100}%` }} />
            </div>
          </Stat>
        );
      })}
    </dl>
  );
}

export function Summary({ goal, view }: Shown) {
  const removal = view.trail?.timeline.some(({ action }) => action === 'replaced') ? 'replaced' : 'cleared';
  const { run } = view;
  const ofGoal = view.isPast && isLive(goal) ? outcomeLabel(removal) : goalLabel(outlineOf(goal));
  const label = run && (run.worktree || run.removed_at || goal.run) ? runLabel(run) : ofGoal;
  const headline = headlineOf(goal, view);
  const ended = goal.achieved_at ?? goal.abandoned_at;
  return (
    <section class="card summary" aria-label="Goal">
      <header>
        <div>
          <p class="facts">
            <Badge tone={label.tone}>{label.text}</Badge>
            <span>{run ? `run ${run.id}` : goal.id}</span>
            {goal.session && <span>own goal of session {shortId(goal.session)}</span>}
            {goal.branch && <span>on {goal.branch}</span>}
            {run?.cost_usd != null && <span>{formatDollars(run.cost_usd)}</span>}
            {goal.set_at && <span title={formatMoment(goal.set_at)}>set {ago(goal.set_at, view.now)}</span>}
            {ended && <span title={formatMoment(ended)}>ended {ago(ended, view.now)}</span>}
          </p>
          <h1>{plain(goal.statement)}</h1>
        </div>
        {!view.isPast && <Moves goal={goal} view={view} />}
      </header>
      <div role="status">
        <Banner tone={headline.tone}>
          <strong>{headline.text}</strong>
          {headline.details.map((detail) => (
            <p key={detail} class="prose">
              {plain(detail)}
            </p>
          ))}
          {run && <RunRemarks run={run} />}
        </Banner>
      </div>
      {!view.isPast && takesAnswer(goal) && <AnswerBox subject={{ ...view.subject, seen: view.seen }} />}
      <Figures goal={goal} view={view} />
    </section>
  );
}
