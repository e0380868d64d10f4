import { clip, oneLine, plain } from '../text.ts';
import { kindName } from './alarms.ts';
import type { Alarm, Goal } from './schema.ts';

export const whyItRang = (alarm: Alarm): string =>
  plain(`Goal ${kindName(alarm)}: ${oneLine(alarm.statement)}\n${clip(alarm.reason, 1_500)}`);

/** What to type in a host, for a goal that is paused or blocked. */
export const howToContinue = ({ status, blocked_kind }: Goal): string =>
  blocked_kind === 'review'
    ? '/goal review shows it. /goal accept signs it off, and /goal reject sends the agent back.'
    : `/goal ${status === 'paused' ? 'resume' : 'unblock'} continues it.`;
