import { newTestsAnswer, newTestsOf, WITHOUT_THE_CHANGE } from '../../../shared/goal/new-tests.ts';
import type { Goal } from '../../../shared/goal/schema.ts';
import { plain } from '../../../shared/text.ts';
import { capitalize } from './format.ts';
import { Card } from './parts.tsx';

/** The new tests, and whether each fails without the change. */
export function NewTests({ goal }: { goal: Goal }) {
  const tests = newTestsOf(goal);
  const answer = newTestsAnswer(goal);
  if (tests.length === 0 && !answer) return null;
  return (
    <Card title="New tests">
      {tests.length > 0 && (
        <ul>
          {tests.map(({ path, line, name, without }) => (
            <li key={`${path}:${line}:${name}`}>
              <code>{plain(`${path}:${line}`)}</code> {name && <q>{plain(name)}</q>} {WITHOUT_THE_CHANGE[without]}
            </li>
          ))}
        </ul>
      )}
      {answer && answer.outcome !== 'shown' && <p class="dim">{capitalize(plain(answer.reason))}</p>}
    </Card>
  );
}
