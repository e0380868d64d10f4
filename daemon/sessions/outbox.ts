import { isLive } from '../../shared/goal/queries.ts';
import type { Draft } from '../../shared/goal/schema.ts';
import type { SessionReply } from '../../shared/rpc/events.ts';
import { type ForUser, noticesOf, tellAll } from '../../shared/rpc/notices.ts';
import type { Store } from '../store/store.ts';

/** Text that waits for a session's next hook. */
export interface PendingMessage extends ForUser {
  /** For the model. */
  context?: string;
  /** A step towards the goal, which is not worth saying once the goal is achieved. */
  isProgress?: boolean;
  /** The id of the draft that the notice shows. */
  draft?: string;
}

const MESSAGES_KEPT = 12;
/** A host may show only the start of a longer notice. */
const NOTICE_CHARS = 10_000;

const joined = (...parts: (string | undefined)[]) => [...new Set(parts.filter(Boolean))].join('\n') || undefined;

/** The messages that wait for each session, and which draft each session has shown to the user. */
export class Outbox {
  readonly #store: Store;
  readonly #messages = new Map<string, PendingMessage[]>();
  readonly #shownDrafts = new Map<string, string>();

  constructor(store: Store) {
    this.#store = store;
  }

  add(session: string, message: PendingMessage): void {
    this.rewrite(session, (messages) => [...messages.slice(1 - MESSAGES_KEPT), message]);
  }

  rewrite(session: string, change: (messages: PendingMessage[]) => PendingMessage[]): void {
    this.#messages.set(session, change(this.#messages.get(session) ?? []));
  }

  /** For when the model is about to be briefed, which says all that it needs of what happened meanwhile. */
  dropContext(session: string): void {
    this.rewrite(session, (messages) => messages.map(({ context: _context, ...message }) => message));
  }

  forget(session: string): void {
    this.#messages.delete(session);
    this.#shownDrafts.delete(session);
  }

  /** Moves the session's messages into a reply. */
  deliver(session: string, reply: SessionReply): SessionReply {
    // The user may have approved or dropped the draft in a dialog meanwhile.
    const isStale = ({ draft, context }: PendingMessage) =>
      draft && !context && draft !== this.#store.state.draft?.draft_id;
    const messages = (this.#messages.get(session) ?? []).filter((message) => !isStale(message));
    this.#messages.delete(session);
    const { notice, notices } = tellAll([...messages, reply].flatMap(noticesOf));
    const draft = messages.findLast((message) => message.draft)?.draft;
    // A draft that is cut short has not been shown, so approving it first prints it whole.
    if (draft) this.#shownDrafts.set(session, (notice?.length ?? 0) > NOTICE_CHARS ? '' : draft);
    return { ...reply, context: joined(...messages.map(({ context }) => context)), notice, notices };
  }

  /** Records that the session shows this draft now, and gives the id of the draft that it showed before. */
  showDraft(session: string, draft: Draft): string | undefined {
    // With no record of it, a session has still shown its own first proposal, or a draft that was there at its start.
    const wasThereAtStart = draft.source !== 'agent' && !this.#store.state.goals.some(isLive);
    const pending = this.#messages.get(session)?.find((message) => message.draft)?.draft;
    const shown = this.#shownDrafts.get(session) ?? pending ?? (wasThereAtStart ? draft.draft_id : undefined);
    this.#shownDrafts.set(session, draft.draft_id);
    this.rewrite(session, (messages) => messages.filter((message) => !message.draft));
    return shown;
  }
}
