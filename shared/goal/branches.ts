import { amend } from './amending.ts';
import { install } from './authoring.ts';
import type { Change } from './change.ts';
import { termsHash } from './drafts.ts';
import { archive, pause, resume } from './lifecycle.ts';
import { goalById, goalOfScope, isLive } from './queries.ts';
import type { Goal } from './schema.ts';

// In Pi a conversation is a tree. Each of its branches has its own version of the session's own goal.

/** What a conversation keeps of a goal. It only points at terms that this machine's history must hold. */
export interface Bookmark {
  session: string;
  goal: string;
  terms: string;
}

/** Pausing belongs to a branch. Being blocked does not, or going back would refill a spent budget. */
export function bookmarkOf(goal: Goal | null | undefined): Bookmark | null {
  if (!goal?.session || !isLive(goal)) return null;
  const status = goal.status === 'paused' ? 'paused' : 'active';
  return { session: goal.session, goal: goal.id, terms: termsHash({ ...goal, status }) };
}

export function setAside(change: Change, session: string): void {
  const own = goalOfScope(change.state, session);
  if (own && isLive(own)) archive(change, own, 'cleared', 'Left on another branch of the conversation');
}

/** Gives the session `goal` with the terms of `then`. What was used, done and found since stays as it is. */
export function takeUp(change: Change, goal: Goal & { session: string }, then: Goal): void {
  const why = 'As on this branch of the conversation';
  if (!goalById(change.state, goal.id)) {
    setAside(change, goal.session);
    install(change, goal, { replace: false });
  }
  const said = ({ status: _status, ...terms }: Goal) => termsHash({ ...terms, id: '', status: 'active' });
  if (said(goal) !== said(then)) amend(change, goal, then, why);
  if (goal.status === 'active' && then.status === 'paused') pause(change, goal, why);
  if (goal.status === 'paused' && then.status !== 'paused') resume(change, goal);
}
