import { describeDraft } from './describe.ts';
import { composeGreeting } from './greeting-text.ts';
import type { State } from './schema.ts';

/** What the model and the user are told when a session starts, or first meets a goal. */
export const greeting = (state: State, session: string, now: number) =>
  composeGreeting(state, session, now, state.draft ? describeDraft(state.draft, 'slash') : undefined);
