import { call } from '../../client/connection/client.ts';
import { connectionOf } from '../../client/connection/session.ts';
import { watchStatus } from '../../client/connection/watch.ts';
import { NO_PAINT, type Paint, type Style } from '../../client/terminal/paint.ts';
import { headline, nextStep } from '../../client/terminal/status-view.ts';
import { messageOf } from '../../shared/errors.ts';
import { isLive, isSnoozed, isWorker, nextTask } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import type { Status } from '../../shared/rpc/methods.ts';
import { oneLine } from '../../shared/text.ts';
import type { Colour, Context, Theme } from './api.ts';
import type { Link } from './link.ts';

const KEY = 'goald';
const COLOURS: Record<Exclude<Style, 'bold'>, Colour> = {
  dim: 'dim',
  green: 'success',
  red: 'error',
  yellow: 'warning',
  cyan: 'accent',
};

const paintOf =
  (theme: Theme): Paint =>
  (style, text) =>
    style === 'bold' ? theme.bold(text) : theme.fg(COLOURS[style], text);

function progress(goal: Goal, { checking, verifying }: Status, session: string, paint: Paint): string {
  const open = goal.criteria.filter(({ status }) => status !== 'met');
  const running = goal.criteria.find(({ id }) => checking.includes(id));
  const failing = open.find(({ result }) => result && result.kind !== 'met');
  const task = nextTask(goal, session);
  const stops = goal.usage.stops - goal.allowance.from.stops;
  const parts = [
    paint('dim', `${goal.criteria.length - open.length}/${goal.criteria.length} met`),
    stops > 0 && paint('dim', `${stops}/${goal.limits.stops} stops`),
    running
      ? paint('cyan', `checking: ${oneLine(running.description)}`)
      : verifying
        ? paint('cyan', verifying)
        : failing && paint('red', `failing: ${oneLine(failing.description)}`),
    goal.snooze && isSnoozed(goal, Date.now()) && paint('yellow', `snoozed: ${oneLine(goal.snooze.reason)}`),
    task && paint('dim', `next: ${oneLine(task.description)}`),
  ];
  return parts.filter(Boolean).join(paint('dim', ' · '));
}

/** Empty unless something is under way or waits for the user. */
function widgetLines(status: Status | undefined, session: string, paint: Paint): string[] {
  if (!status) return [];
  const { goal, draft, alarms } = status;
  const alarm = alarms.find(({ goal_id }) => goal_id === goal?.id);
  const waiting = draft ? [paint('yellow', `A draft awaits \`/goal approve\`: ${oneLine(draft.statement)}`)] : [];
  if (!goal || !(isLive(goal) || alarm)) return waiting;
  const isStandingBy = goal.status === 'active' && !isWorker(goal, session);
  const calling = alarm?.reason ?? goal.blockers.join('; ');
  const advice = isStandingBy ? '`/goal start` puts this session to work on it.' : nextStep(status, '/goal');
  return [
    headline(goal, paint),
    ...(goal.status === 'active' && !isStandingBy ? [progress(goal, status, session, paint)] : []),
    ...(calling ? [paint(goal.status === 'achieved' ? 'dim' : 'yellow', oneLine(calling))] : []),
    ...(advice ? [paint('dim', advice)] : []),
    ...waiting,
  ];
}

async function follow(link: Link, ctx: Context): Promise<void> {
  const { ui, mode } = ctx;
  const session = link.session(ctx);
  const connect = () => connectionOf(session, 'hook');
  let shown = '';
  let alarmAt: string | undefined;
  for await (const status of watchStatus(connect, link.closed)) {
    const lines = widgetLines(status, session.id, NO_PAINT);
    const themed = (_tui: unknown, theme: Theme) => ({
      render: (width: number) =>
        widgetLines(status, session.id, paintOf(theme)).map((line) =>
          link.around.tui.truncateToWidth(` ${line}`, width, '…'),
        ),
      invalidate() {},
    });
    if (lines.join('\n') !== shown) {
      if (mode === 'tui' && lines.length > 0) ui.setWidget(KEY, themed);
      else ui.setWidget(KEY, lines.length > 0 ? lines : undefined);
    }
    shown = lines.join('\n');
    // An alarm may start while the agent is idle, when no reply could bring the bell.
    const newest = status?.alarms
      .map(({ at }) => at)
      .sort()
      .at(-1);
    if (mode !== 'tui' || !newest || newest === alarmAt) continue;
    alarmAt = newest;
    const isDue = await call(connect(), 'alarm.bell', {}, { start: false }).catch(() => false);
    if (isDue && !link.closed.aborted) link.ring(ctx);
  }
}

export function showWidget(link: Link): void {
  link.pi.on('session_start', (_event, ctx) => {
    const giveUp = (error: unknown) =>
      link.closed.aborted || link.tell(ctx, `goald's widget has stopped (${messageOf(error)}). Try /reload.`, 'error');
    if (ctx.hasUI) follow(link, ctx).catch(giveUp);
  });
}
