import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { call } from '../../client/connection/client.ts';
import { liveStatus } from '../../client/connection/watch.ts';
import { NO_PAINT } from '../../client/terminal/paint.ts';
import { headline } from '../../client/terminal/status-view.ts';
import { messageOf } from '../../shared/errors.ts';
import { type Bookmark, bookmarkOf } from '../../shared/goal/branches.ts';
import { methods } from '../../shared/rpc/methods.ts';
import type { Context } from './api.ts';
import type { Link } from './link.ts';

const BOOKMARK = 'goald-goal';

function bookmarkOnBranch({ sessionManager }: Context): Bookmark | null {
  const entry = sessionManager.getBranch().findLast(({ customType }) => customType === BOOKMARK);
  return methods['goal.follow'].params.shape.bookmark.safeParse(entry?.data).data ?? null;
}

const currentBookmark = async (link: Link, ctx: Context) => bookmarkOf((await liveStatus(link.connection(ctx)))?.goal);

/** Notes on the branch how the session's own goal stands, if that has changed. */
export async function markBranch(link: Link, ctx: Context): Promise<void> {
  const bookmark = await currentBookmark(link, ctx);
  if (!isDeepStrictEqual(bookmark, bookmarkOnBranch(ctx))) link.pi.appendEntry(BOOKMARK, bookmark);
}

/** Has the daemon take up the branch's goal. Gives what the user should know of it. */
async function follow(link: Link, ctx: Context): Promise<{ news?: string; trouble?: string }> {
  const connection = link.connection(ctx, 'dialog');
  const bookmark = bookmarkOnBranch(ctx);
  if (isDeepStrictEqual(bookmark, await currentBookmark(link, ctx))) return {};
  if (!existsSync(connection.paths.history)) {
    return { trouble: 'This conversation names a goal that was not approved here, so it has none.' };
  }
  try {
    const goal = await call(connection, 'goal.follow', { bookmark, env: connection.env });
    // Pi resumes at the entry written last, which must be on the branch whose goal the daemon has.
    link.pi.appendEntry(BOOKMARK, bookmarkOf(goal));
    return { news: goal ? headline(goal, NO_PAINT) : 'This branch has no goal of its own.' };
  } catch (error) {
    return { trouble: messageOf(error) };
  }
}

/** For a session that it knows, the daemon is ahead of the file: the goal may have changed while Pi was closed. */
export async function adoptFork(link: Link, ctx: Context): Promise<string | undefined> {
  const bookmark = bookmarkOnBranch(ctx);
  const isFork = bookmark && bookmark.session !== link.session(ctx).id && !(await currentBookmark(link, ctx));
  return isFork ? (await follow(link, ctx)).trouble : undefined;
}

export function followBranches(link: Link): void {
  for (const name of ['session_start', 'before_agent_start', 'agent_settled', 'session_before_tree'] as const) {
    link.pi.on(name, (_event, ctx) => markBranch(link, ctx));
  }

  link.pi.on('session_tree', async (_event, ctx) => {
    const { news, trouble } = await follow(link, ctx);
    if (!news && !trouble) return;
    // What goald had to say to the model was about the branch that is left.
    link.news.length = 0;
    await link.exchange(ctx, { type: 'start', source: 'resume' });
    await markBranch(link, ctx);
    // Pi's own notice of the move comes next, and would take the place of this one.
    setTimeout(() => link.closed.aborted || link.tell(ctx, trouble ?? news));
  });
}
