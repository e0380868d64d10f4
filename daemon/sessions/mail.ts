import type { SessionReply } from '../../shared/rpc/events.ts';
import type { Daemon } from '../daemon.ts';
import type { Letter } from './activity.ts';
import type { Visit } from './visit.ts';

/** Of a longer notice, Claude Code shows only the start. */
const NOTICE_CHARS = 10_000;

const joined = (...parts: (string | undefined)[]) => [...new Set(parts.filter(Boolean))].join('\n') || undefined;

/** Empties the session's mailbox into a reply. */
export function withMail(daemon: Daemon, { activity }: Visit, reply: SessionReply): SessionReply {
  // A draft that the user has settled in a dialog meanwhile is no longer news.
  const isStale = ({ draft, context }: Letter) => draft && !context && draft !== daemon.store.state.draft?.draft_id;
  const mail = activity.mail.splice(0).filter((letter) => !isStale(letter));
  const notice = joined(...mail.map((letter) => letter.notice), reply.notice);
  const draft = mail.findLast((letter) => letter.draft)?.draft;
  // A draft that is cut short has not been shown, so approving it first prints it whole.
  if (draft) activity.shownDraft = (notice?.length ?? 0) > NOTICE_CHARS ? '' : draft;
  return {
    ...reply,
    context: joined(...mail.map(({ context }) => context)),
    notice,
    bell: daemon.alarm.takeBell() || undefined,
  };
}
