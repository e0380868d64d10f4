import { awaitsAnswer } from '../../../shared/goal/new-tests.ts';
import { isManual } from '../../../shared/goal/queries.ts';
import type { Criterion } from '../../../shared/goal/schema.ts';
import type { GoalOutline, View } from '../api.ts';
import type { Tone } from './parts.tsx';

export interface Label {
  tone: Tone;
  text: string;
}

const OUTCOMES = {
  active: { tone: 'busy', text: 'Active' },
  paused: { tone: 'quiet', text: 'Paused' },
  blocked: { tone: 'bad', text: 'Blocked' },
  review: { tone: 'warn', text: 'Awaits review' },
  ready: { tone: 'warn', text: 'Ready for sign-off' },
  achieved: { tone: 'good', text: 'Achieved' },
  proven: { tone: 'good', text: 'Achieved, proven' },
  signed_off: { tone: 'good', text: 'Achieved, signed off' },
  overridden: { tone: 'warn', text: 'Overridden, not proven' },
  abandoned: { tone: 'quiet', text: 'Abandoned' },
  replaced: { tone: 'quiet', text: 'Replaced' },
  cleared: { tone: 'quiet', text: 'Cleared' },
} satisfies Record<string, Label>;

export const outcomeLabel = (outcome: keyof typeof OUTCOMES): Label => OUTCOMES[outcome];

export const goalLabel = ({ status, ending, blocked_kind, ready }: GoalOutline): Label =>
  OUTCOMES[ending?.how ?? (ready ? 'ready' : blocked_kind === 'review' ? 'review' : status)];

export function criterionLabel(criterion: Criterion, { goal, checking, queued, outdated }: View): Label {
  const { id, result, claim, sign_off, status, verify_command } = criterion;
  if (sign_off) return { tone: 'good', text: 'Signed off' };
  if (isManual(criterion)) return claim ? { tone: 'warn', text: 'Claimed' } : { tone: 'quiet', text: 'Not claimed' };
  if (checking.includes(id)) return { tone: 'busy', text: 'Running' };
  if (goal && awaitsAnswer(goal, criterion)) return { tone: 'quiet', text: 'Not asked yet' };
  if (!result && criterion.final) return { tone: 'quiet', text: 'Runs last' };
  if (!result) return { tone: 'quiet', text: queued.includes(id) ? 'Queued' : 'Not checked' };
  if (outdated.includes(id)) return { tone: 'quiet', text: 'Outdated' };
  if (result.kind === 'unknown') return { tone: 'warn', text: 'Could not check' };
  if (result.kind === 'unmet') return { tone: 'bad', text: status === 'failed' ? 'Regressed' : 'Not met' };
  return { tone: 'good', text: verify_command || criterion.new_test ? 'Met' : 'Observed' };
}
