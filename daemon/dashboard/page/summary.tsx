import { canMove } from '../../../shared/goal/moves.ts';
import { isLive, isReadyForSignOff, spentOf, usageOf } from '../../../shared/goal/queries.ts';
import type { Goal, Usage } from '../../../shared/goal/schema.ts';
import { formatDuration, plain } from '../../../shared/text.ts';
import { outlineOf, type View } from '../api.ts';
import { Press, PressWithReason } from './controls.tsx';
import { ago, capitalize, formatCount, formatMoment, sessionName } from './format.ts';
import { criterionLabel, goalLabel, headlineOf, outcomeLabel } from './labels.ts';
import { Badge, Banner, Stat } from './parts.tsx';

export interface Shown {
  goal: Goal;
  view: View;
}

function Moves({ goal }: { goal: Goal }) {
  const move = (['pause', 'resume', 'unblock'] as const).find((name) => canMove(goal, name));
  if (!move) return null;
  const isNextStep = move !== 'pause' && goal.blocked_kind !== 'review';
  return (
    <div class="buttons">
      <Press button={{ name: move, goal: goal.id }} look={isNextStep ? 'primary' : undefined}>
        {isReadyForSignOff(goal) ? 'Reopen' : capitalize(move)}
      </Press>
      <PressWithReason
        title="Abandon this goal?"
        detail="The agent is released, and the goal cannot be taken up again. It stays in the history."
        usualReason="Abandoned by the user"
        button={(reason) => ({ name: 'abandon', goal: goal.id, reason })}
      >
        Abandon
      </PressWithReason>
    </div>
  );
}

const METERS: [keyof Usage, string, (amount: number) => string][] = [
  ['time_ms', 'Time active', formatDuration],
  ['stops', 'Stops held', String],
  ['tokens', 'Tokens', formatCount],
];

function Figures({ goal, view }: Shown) {
  const [used, spent] = [usageOf(goal, view.now), spentOf(goal, view.now)];
  const met = goal.criteria.filter(({ status }) => status === 'met').length;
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
        const ceiling = used[meter] - spent[meter] + budget;
        const share = Math.min(1, used[meter] / ceiling);
        return (
          <Stat key={meter} label={label} value={format(used[meter])} of={`of ${format(ceiling)}`}>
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
  const label = view.isPast && isLive(goal) ? outcomeLabel(removal) : goalLabel(outlineOf(goal));
  const headline = headlineOf(goal, view);
  const ended = goal.achieved_at ?? goal.abandoned_at;
  return (
    <section class="card summary" aria-label="Goal">
      <header>
        <div>
          <p class="facts">
            <Badge tone={label.tone}>{label.text}</Badge>
            <span>{goal.id}</span>
            {goal.session && <span>own goal of session {sessionName(goal.session)}</span>}
            {goal.branch && <span>on {goal.branch}</span>}
            {goal.set_at && <span title={formatMoment(goal.set_at)}>set {ago(goal.set_at, view.now)}</span>}
            {ended && <span title={formatMoment(ended)}>ended {ago(ended, view.now)}</span>}
          </p>
          <h1>{plain(goal.statement)}</h1>
        </div>
        {!view.isPast && <Moves goal={goal} />}
      </header>
      <div role="status">
        <Banner tone={headline.tone}>
          <strong>{headline.text}</strong>
          {headline.details.map((detail) => (
            <p key={detail}>{plain(detail)}</p>
          ))}
        </Banner>
      </div>
      <Figures goal={goal} view={view} />
    </section>
  );
}
