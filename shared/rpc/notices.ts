import type { Notice, SessionReply } from './events.ts';

export type ForUser = Pick<SessionReply, 'notice' | 'notices'>;

export const noticesOf = ({ notice, notices }: ForUser): Notice[] =>
  notices ?? (notice ? [{ kind: 'other', text: notice }] : []);

/** The fields of a reply that tell the user these things, each once. */
export function tellAll(all: Notice[]): ForUser {
  const notices = all.filter(({ text }, index) => text && all.findIndex((other) => other.text === text) === index);
  return notices.length > 0 ? { notice: notices.map(({ text }) => text).join('\n'), notices } : {};
}

export const tell = (kind: Notice['kind'], ...texts: string[]): ForUser =>
  tellAll(texts.map((text) => ({ kind, text })));

/** What a reply tells the user, less one kind. */
export const noticeWithout = (kind: Notice['kind'], reply: ForUser): string | undefined =>
  tellAll(noticesOf(reply).filter((notice) => notice.kind !== kind)).notice;
