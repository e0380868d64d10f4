import * as z from 'zod';
import { refused } from '../../shared/errors.ts';
import { cannotMove } from '../../shared/goal/moves.ts';
import { goalById } from '../../shared/goal/queries.ts';
import { parseInput } from '../../shared/goal/terms.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { Store } from '../store/store.ts';
import { changesMark, claimMark } from './api.ts';
import { replacedBy, type Sources } from './view.ts';

const [goal, draft, id, reason, mark] = [z.string(), z.string(), z.string(), z.string(), z.string()];

/** All that the page can do. Each names what it was pressed on, so that a stale page changes nothing else. */
const buttonSchema = z.discriminatedUnion('name', [
  z.strictObject({ name: z.enum(['pause', 'resume', 'unblock']), goal }),
  z.strictObject({ name: z.literal('abandon'), goal, reason }),
  z.strictObject({ name: z.literal('accept'), goal, id, mark }),
  z.strictObject({ name: z.literal('reject'), goal, id, reason }),
  z.strictObject({ name: z.literal('approve'), draft, allow: z.boolean(), replacing: goal.optional() }),
  z.strictObject({ name: z.literal('discard'), draft }),
  z.strictObject({ name: z.literal('silence') }),
]);

export type Button = z.output<typeof buttonSchema>;

const stale = (what: string) => refused(`${what} has changed since the page showed it. Read it again first.`);

/** The params that address a goal, if the project still has it. */
export function selectorOf(store: Store, goalId: string) {
  const found = goalById(store.state, goalId);
  if (!found) throw refused('That goal has been replaced or cleared. Nothing was changed.');
  return { session: found.session ?? undefined };
}

function shownDraft(store: Store, draftId: string) {
  store.refresh();
  const { draft } = store.state;
  if (draft?.draft_id !== draftId) throw stale('The draft');
  return draft;
}

async function markOf({ store, ask }: Sources, goalId: string, id: string): Promise<string | undefined> {
  const review = await ask('goal.review', selectorOf(store, goalId));
  if (id === 'tests') return changesMark(review);
  const claimed = review.claims.find((criterion) => criterion.id === id);
  return claimed && claimMark(claimed);
}

/** `env` is that of the terminal which opened the dashboard, and so the approver's. */
export async function press(sources: Sources, input: unknown, env: Env | undefined): Promise<unknown> {
  const { store, ask } = sources;
  const button = parseInput(buttonSchema, input);
  switch (button.name) {
    case 'silence':
      return ask('alarm.cancel', {});
    case 'discard':
      shownDraft(store, button.draft);
      return ask('goal.discard', {});
    case 'approve': {
      const replaced = replacedBy(shownDraft(store, button.draft), store.state);
      if (replaced && replaced.id !== button.replacing) throw stale('The goal that the draft would replace');
      return ask('goal.approve', { draft_id: button.draft, allow: button.allow, replace: !!replaced, env });
    }
    case 'accept':
      if ((await markOf(sources, button.goal, button.id)) !== button.mark) throw stale('What awaits review');
      return ask('goal.accept', { ...selectorOf(store, button.goal), id: button.id, wait_ms: 0 });
    case 'reject':
      return ask('goal.reject', { ...selectorOf(store, button.goal), id: button.id, reason: button.reason });
    default: {
      const { name, goal, ...given } = button;
      if (await ask(`goal.${name}`, { ...selectorOf(store, goal), ...given })) return true;
      throw cannotMove(goalById(store.state, goal), name);
    }
  }
}
