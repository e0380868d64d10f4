import { readFileSync } from 'node:fs';
import { kindName } from '../goal/alarms.ts';
import { clip, oneLine, plural } from '../text.ts';
import type { Paths } from './paths.ts';

export const CHANNELS = ['desktop', 'command', 'webhook', 'phone'] as const;
export type Channel = (typeof CHANNELS)[number];

/** Why a notice was not delivered. */
export interface Failure {
  /** It never quotes the URL or a header, which are secrets. */
  failure: string;
  /** Trying again is unlikely to help until the user has changed something. */
  needsUser?: boolean;
  /** The server is down or busy, and soon worth another try. */
  isPassing?: boolean;
  /** How long the server has asked to be left alone. */
  waitMs?: number;
}

/** A notice that one channel has yet to take. The channel's address is a secret, and stays in the user's config. */
export interface PendingNotice {
  channel: Channel;
  kind: string;
  ready?: boolean;
  statement: string;
  reason: string;
  /** The project that holds the goal, if that is a run's worktree. */
  root?: string;
  goal_id?: string;
  /** When it was raised, in milliseconds. */
  at: number;
  /** Why the last attempt failed. */
  failure?: string;
}

/** outbox.json. */
export interface OutboxFile {
  /** The last history line that has been looked at for notices. */
  seq: number;
  pending: PendingNotice[];
  /** The time before which the webhook's server has asked not to be called. */
  webhook_not_before?: number;
}

export function readOutbox({ outbox }: Paths): OutboxFile | undefined {
  try {
    const file: OutboxFile = JSON.parse(readFileSync(outbox, 'utf8'));
    const isSound = ({ channel, kind, statement, reason }: PendingNotice) =>
      CHANNELS.includes(channel) && [kind, statement, reason].every((text) => typeof text === 'string');
    return { ...file, pending: file.pending.filter(isSound) };
  } catch {
    return undefined;
  }
}

/** One line for each channel that is behind, for `status`. `next`: what will deliver the notices. */
export function describeUndelivered(pending: PendingNotice[], next: string): string[] {
  return CHANNELS.flatMap((channel) => {
    const notices = pending.filter((notice) => notice.channel === channel);
    const newest = notices.at(-1);
    if (!newest) return [];
    const failure = notices.find((notice) => notice.failure)?.failure;
    const count = plural(notices.length, `undelivered ${channel} notice`);
    const what = `${kindName(newest)}: ${clip(oneLine(newest.statement || newest.reason), 80)}`;
    return `${count}${failure ? ` (${failure})` : ''}. The newest is "${what}". ${next}`;
  });
}
