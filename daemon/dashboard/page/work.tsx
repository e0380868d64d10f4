import { useState } from 'preact/hooks';
import type { Goal, Task } from '../../../shared/goal/schema.ts';
import { plain, shortId } from '../../../shared/text.ts';
import type { View } from '../api.ts';
import { ago, capitalize } from './format.ts';
import { goalLabel } from './labels.ts';
import { Badge, Card, Mark, type Tone } from './parts.tsx';
import { goalLink } from './route.ts';

const TASKS_SHOWN = 12;

const TASK_STATES: Record<Task['status'], [Tone, string]> = {
  pending: ['quiet', 'to do'],
  in_progress: ['busy', 'in progress'],
  done: ['good', 'done'],
  failed: ['bad', 'failed'],
};

export function Tasks({ goal: { tasks } }: { goal: Goal }) {
  const [showsAll, setShowsAll] = useState(false);
  if (tasks.length === 0) return null;
  const open = tasks.filter(({ status }) => status !== 'done');
  const isLong = tasks.length > TASKS_SHOWN;
  return (
    <Card title="Tasks" aside={`${tasks.length - open.length} of ${tasks.length} done`}>
      <ul class="rows">
        {(isLong && !showsAll ? open.slice(0, TASKS_SHOWN) : tasks).map(({ id, status, description, failures }) => (
          <li key={id}>
            <Mark tone={TASK_STATES[status][0]} />
            <span>
              {plain(description)}
              {status !== 'done' && failures.length > 0 && <small>Last try: {plain(failures.at(-1) ?? '')}</small>}
            </span>
            <span class="dim">{TASK_STATES[status][1]}</span>
          </li>
        ))}
      </ul>
      {isLong && (
        <button type="button" class="link" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `Show all ${tasks.length}`}
        </button>
      )}
    </Card>
  );
}

export function Sessions({ view: { sessions, now } }: { view: View }) {
  if (sessions.length === 0) return null;
  return (
    <Card title="Sessions">
      <ul class="rows">
        {sessions.map(({ id, host, role, task, mid_turn, ended, seen_at }) => (
          <li key={id}>
            <span>
              {capitalize(host ?? 'session')} <code title={id}>{shortId(id)}</code>
              <small>{[role, task && `on ${task}`, `heard ${ago(seen_at, now)}`].filter(Boolean).join(' · ')}</small>
            </span>
            <Badge tone={mid_turn && !ended ? 'busy' : 'quiet'}>
              {ended ? 'Ended' : mid_turn ? 'Working' : 'Idle'}
            </Badge>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function OtherGoals({ view: { others } }: { view: View }) {
  if (others.length === 0) return null;
  return (
    <Card title="Other goals">
      <ul class="rows goals">
        {others.map((goal) => (
          <li key={goal.id}>
            <span>
              <a href={goalLink(goal.id)}>{plain(goal.statement)}</a>
              <small>{goal.session ? `own goal of session ${shortId(goal.session)}` : "the project's goal"}</small>
            </span>
            <Badge tone={goalLabel(goal).tone}>{goalLabel(goal).text}</Badge>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Terms({ goal }: { goal: Goal }) {
  const approved = goal.weakening.approved.map(({ path, detail, by }) => `${path}: ${detail} (${by})`);
  const lists = Object.entries({
    Brief: goal.brief ? [goal.brief] : [],
    Constraints: goal.constraints,
    Risks: goal.risks,
    'Open questions': goal.open_questions,
    Sources: goal.sources.map(({ path }) => path),
    'Findings that were accepted': approved,
  }).filter(([, items]) => items.length > 0);
  if (lists.length === 0) return null;
  return (
    <Card title="Terms">
      {lists.map(([name, items]) => (
        <details key={name}>
          <summary>
            <span>{name}</span>
            {name !== 'Brief' && <span class="dim">{items.length}</span>}
          </summary>
          <div class="stack">
            {items.map((item) => (
              <p key={item} class="prose">
                {plain(item)}
              </p>
            ))}
          </div>
        </details>
      ))}
    </Card>
  );
}
