import { formatDuration } from '../../../shared/text.ts';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const hourAndMinute = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const dayAndMonth = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const inFull = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

type Time = string | number;

export const formatCount = (count: number): string => compact.format(count);
export const formatDollars = (amount: number): string => `$${amount.toFixed(2)}`;
/** However small, it keeps three digits. */
export const formatValue = (value: number): string =>
  value.toLocaleString('en', Math.abs(value) < 1 ? { maximumSignificantDigits: 3 } : {});
export const formatClock = (time: Time): string => hourAndMinute.format(new Date(time));
export const formatDay = (time: Time): string => dayAndMonth.format(new Date(time));
export const formatMoment = (time: Time): string => inFull.format(new Date(time));

/** To the minute, since the page is not redrawn every second. */
export function ago(time: Time, now: number): string {
  const minutes = Math.floor((now - new Date(time).getTime()) / 60_000);
  return minutes < 1 ? 'just now' : `${formatDuration(minutes * 60_000)} ago`;
}

export const capitalize = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
