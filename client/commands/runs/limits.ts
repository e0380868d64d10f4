import { badInput } from '../../../shared/errors.ts';
import type { Limits } from '../../runner/requests.ts';
import { type Flags, textFlag } from '../command.ts';

/** The next time that the local clock shows this. */
export function nextTimeOfDay(text: string, now: number): number {
  const [, hours, minutes, seconds = '0'] = /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?$/.exec(text.trim()) ?? [];
  if (!hours) throw badInput('--until takes a time of day on the 24-hour clock, such as 07:00.');
  const onDay = (offset: number) => {
    const date = new Date(now);
    date.setDate(date.getDate() + offset);
    return date.setHours(Number(hours), Number(minutes), Number(seconds), 0);
  };
  return onDay(0) > now ? onDay(0) : onDay(1);
}

export function limitsOf(flags: Flags): Limits {
  const [until, cost] = [textFlag(flags, 'until'), textFlag(flags, 'max-cost')];
  const max_usd = cost === undefined ? undefined : Number(/^\$?(\d+\.?\d*|\.\d+)$/.exec(cost)?.[1]);
  if (cost !== undefined && !max_usd) throw badInput('--max-cost takes dollars above zero, such as 30 or 2.50.');
  return { deadline: until === undefined ? undefined : nextTimeOfDay(until, Date.now()), max_usd };
}

export const noDollars = (who: string) =>
  badInput(`--max-cost cannot be used, since ${who} reports no dollars. Use --max-time or --until.`);
