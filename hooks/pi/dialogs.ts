import { call } from '../../client/connection/client.ts';
import { readStatus } from '../../client/connection/status.ts';
import { markdownOf, saveDraft, saveGoal } from '../../client/edit/save.ts';
import { isGoalError, refused } from '../../shared/errors.ts';
import { describeDraft } from '../../shared/goal/describe.ts';
import { requireMove } from '../../shared/goal/moves.ts';
import { isLive } from '../../shared/goal/queries.ts';
import type { Draft, Goal } from '../../shared/goal/schema.ts';
import { oneLine, plain } from '../../shared/text.ts';
import type { Context } from './api.ts';
import type { Link } from './link.ts';

type Consent = { allow: boolean; replace: boolean };

const QUESTIONS = { allow: 'Allow this check?', replace: 'Replace the goal?' };

/** Where the daemon wants a flag, asks instead. Undefined if the user says no. */
async function withConsent<Value>(
  ctx: Context,
  attempt: (consent: Consent) => Promise<Value>,
  consent: Consent = { allow: false, replace: false },
): Promise<Value | undefined> {
  try {
    return await attempt(consent);
  } catch (error) {
    const { needs: flag, cause = '' } = (isGoalError(error) && error.remedy) || {};
    if ((flag !== 'allow' && flag !== 'replace') || consent[flag]) throw error;
    const agrees = await ctx.ui.confirm(QUESTIONS[flag], plain(cause));
    return agrees ? withConsent(ctx, attempt, { ...consent, [flag]: true }) : undefined;
  }
}

/** Opens the editor until the text is saved or given up, so that a mistake loses none of it. */
async function editUntilSaved<Saved>(
  { ui }: Context,
  goal: Goal,
  save: (markdown: string) => Promise<Saved | undefined>,
): Promise<Saved | undefined> {
  const original = markdownOf(goal);
  for (let title = 'Edit the goal', text: string | undefined = original; ; ) {
    text = await ui.editor(title, text);
    if (text === undefined || text.trim() === original.trim()) return undefined;
    try {
      const saved = await save(text);
      if (saved) return saved;
      title = 'Not saved, since a check was not allowed';
    } catch (error) {
      if (!isGoalError(error)) throw error;
      title = `Not saved. ${oneLine(error.message)}`;
    }
  }
}

/** `waiting`: the user closed the dialog, and the draft stays for `/goal approve`. */
export type Review = { status: 'started'; prompt: string } | { status: 'cancelled' | 'waiting' };

/** Start, Edit or Cancel. Only the very draft that was shown is approved or dropped. */
export async function reviewDraft(link: Link, ctx: Context, proposed: Draft): Promise<Review> {
  const connection = link.connection(ctx, 'dialog');
  for (let draft = proposed; ; ) {
    const { draft_id } = draft;
    const question = `Start this goal?\n${link.present(ctx, describeDraft(draft, 'dialog'))}`;
    const choice = await ctx.ui.select(question, ['Start', 'Edit', 'Cancel'], { signal: ctx.signal });
    if (choice === 'Start') {
      const approve = (consent: Consent) =>
        call(connection, 'goal.approve', { draft_id, env: connection.env, ...consent });
      if (await withConsent(ctx, approve)) {
        return { status: 'started', prompt: (await call(connection, 'goal.start', {})).text };
      }
    } else if (choice === 'Edit') {
      draft = (await editUntilSaved(ctx, draft, (markdown) => saveDraft(connection, draft, markdown))) ?? draft;
    } else if (choice === 'Cancel') {
      if ((await readStatus(connection)).draft?.draft_id === draft_id) await call(connection, 'goal.discard', {});
      return { status: 'cancelled' };
    } else {
      return { status: 'waiting' };
    }
  }
}

const OUTCOMES = {
  started: 'The goal is approved.',
  cancelled: 'The draft is dropped. It stays in the history.',
  waiting: 'The draft waits for `/goal approve`, `/goal edit` or `/goal cancel`.',
};

/** `/goal edit`: the live goal, or else the draft. */
export async function editInPi(
  link: Link,
  ctx: Context,
  flags: { draft?: unknown; allow?: unknown },
): Promise<{ text: string; prompt?: string }> {
  if (!ctx.hasUI) throw refused('Pi has no editor in this mode. Run `goalctl edit` in a terminal.');
  const connection = link.connection(ctx, 'dialog');
  const { goal, draft } = await readStatus(connection);
  if (flags.draft && !draft) throw refused('There is no draft to edit. Leave out --draft to edit the goal.');
  if (draft && (flags.draft || !isLive(goal))) {
    const edited = await editUntilSaved(ctx, draft, (markdown) => saveDraft(connection, draft, markdown));
    const review = await reviewDraft(link, ctx, edited ?? draft);
    return { ...review, text: OUTCOMES[review.status] };
  }
  const live = requireMove(goal, 'change');
  const given = { allow: flags.allow === true, replace: false };
  const saved = await editUntilSaved(ctx, live, (markdown) =>
    withConsent(ctx, ({ allow }) => saveGoal(connection, live, markdown, allow), given),
  );
  return { text: saved ? `The goal is saved: ${oneLine(saved.statement)}` : 'Nothing was changed.' };
}
