import * as z from 'zod';
import { refused } from '../../shared/errors.ts';
import { cannotMove } from '../../shared/goal/moves.ts';
import { goalById } from '../../shared/goal/queries.ts';
import { seenMark } from '../../shared/goal/seen.ts';
import { parseInput } from '../../shared/goal/terms.ts';
import type { Store } from '../store/store.ts';
import { changesMark, claimMark, type Pressed } from './api.ts';
import { type Place, placeOf, presentGoal, type Sources, selectorOf } from './places.ts';
import { replacedBy } from './view.ts';

const text = z.string();
const subject = { goal: text, run: text.optional() };

/** All that the page can do. Each names what it was pressed on, so that a stale page changes nothing else. */
const buttonSchema = z.discriminatedUnion('name', [
  z.strictObject({ name: z.enum(['pause', 'resume', 'unblock', 'check']), ...subject }),
  z.strictObject({ name: z.literal('answer'), ...subject, text, seen: text }),
  z.strictObject({ name: z.literal('abandon'), ...subject, reason: text }),
  z.strictObject({ name: z.literal('accept'), ...subject, id: text, mark: text, tree: text }),
  z.strictObject({ name: z.literal('reject'), ...subject, id: text, reason: text }),
  z.strictObject({ name: z.literal('merge'), run: text, commit: text, branch: text }),
  z.strictObject({ name: z.literal('approve'), draft: text, allow: z.boolean(), replacing: text.optional() }),
  z.strictObject({ name: z.literal('discard'), draft: text }),
  z.strictObject({ name: z.literal('silence') }),
]);

export type Button = z.output<typeof buttonSchema>;
type Named<Name> = Extract<Button, { name: Name }>;

/** A run's daemon is given the time to settle a sign-off, which then needs no runner and so no sign-in. */
const RUN_VERDICT_MS = 20_000;

const stale = (what: string) => refused(`${what} has changed since the page showed it. Read it again first.`);

function shownDraft(store: Store, draftId: string) {
  store.refresh();
  const { draft } = store.state;
  if (draft?.draft_id !== draftId) throw stale('The draft');
  return draft;
}

async function approve({ store, ask, programs }: Sources, { draft, allow, replacing }: Named<'approve'>) {
  const replaced = replacedBy(shownDraft(store, draft), store.state);
  if (replaced && replaced.id !== replacing) throw stale('The goal that the draft would replace');
  const params = { draft_id: draft, allow, replace: !!replaced, env: programs.terminalEnv };
  const { id, session } = await ask('goal.approve', params);
  return { approved: { id, session } };
}

async function signOff(place: Place, { goal: goalId, id, mark, tree }: Named<'accept'>): Promise<void> {
  const selector = selectorOf(presentGoal(place, goalId));
  const review = await place.ask('goal.review', selector);
  const claimed = review.claims.find((criterion) => criterion.id === id);
  const seen = seenMark(presentGoal(place, goalId));
  if ((id === 'tests' ? changesMark(review) : claimed && claimMark(claimed)) !== mark)
    throw stale('What awaits review');
  if ((await place.ask('goal.diff', selector)).tree !== tree) throw stale('The work');
  await place.ask('goal.accept', { ...selector, id, seen, wait_ms: place.run ? RUN_VERDICT_MS : 0 });
}

async function merge({ board, workspace, programs }: Sources, { run, commit, branch }: Named<'merge'>): Promise<void> {
  if (board.run(run).commit !== commit) throw stale("The run's commit");
  if (workspace.head.branch !== branch) throw stale('The branch that you are on');
  const { merged, reason } = await programs.goalctl<{ merged: boolean; reason?: string }>(['runs', 'merge'], run);
  if (merged) return;
  // Sending it back starts an agent, which needs a terminal's sign-in.
  throw refused(`${reason}\nNothing was changed. To have its agent mend it: goalctl runs merge ${run} --send-back`);
}

async function pressOnGoal(place: Place, button: Extract<Button, { goal: string }>): Promise<unknown> {
  const goal = presentGoal(place, button.goal);
  const selector = selectorOf(goal);
  if (button.name === 'accept') return signOff(place, button);
  if (button.name === 'reject') return place.ask('goal.reject', { ...selector, id: button.id, reason: button.reason });
  if (button.name === 'check') return place.ask('goal.evaluate', { ...selector, wait_ms: 0 });
  const { name, goal: _goal, run: _run, ...words } = button;
  if (await place.ask(`goal.${name}`, { ...selector, ...words })) return true;
  throw cannotMove(goalById(place.state(), goal.id), name);
}

export async function press(sources: Sources, input: unknown): Promise<Pressed> {
  const button = parseInput(buttonSchema, input);
  switch (button.name) {
    case 'approve':
      return approve(sources, button);
    case 'discard':
      shownDraft(sources.store, button.draft);
      await sources.ask('goal.discard', {});
      break;
    case 'silence':
      await sources.ask('alarm.cancel', {});
      break;
    case 'merge':
      await merge(sources, button);
      break;
    default:
      await pressOnGoal(placeOf(sources, button.run), button);
  }
  return {};
}
