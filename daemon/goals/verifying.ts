import { requireMove } from '../../shared/goal/moves.ts';
import type { Handlers } from '../runtime/handlers.ts';
import type { Store } from '../store/store.ts';
import type { CleanCheckoutParts } from '../verifier/clean-checkout.ts';
import { selectGoal } from './selection.ts';

export const verifyingHandlers = (parts: CleanCheckoutParts & { store: Store }): Handlers<'goal.verify'> => ({
  async 'goal.verify'({ rev, ...selector }, call) {
    const goal = requireMove(selectGoal(parts.store.state, selector, call), 'verify');
    return (await import('../verifier/clean-checkout.ts')).checkRevision(parts, goal, rev, call.signal);
  },
});
