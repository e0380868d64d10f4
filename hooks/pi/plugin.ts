import { writeAll } from '../../client/stdio.ts';
import { SKIP_HOOKS, UNDER_CHECK } from '../../shared/project/environment.ts';
import { isNewer } from '../../shared/rpc/protocol.ts';
import { reportActivity } from './activity.ts';
import type { Pi } from './api.ts';
import { followBranches } from './branches.ts';
import { offerCommand } from './command.ts';
import { keepModelInformed } from './context.ts';
import { continueUntilProven } from './continuation.ts';
import { reportLifetime } from './lifetime.ts';
import { Link, type Surroundings } from './link.ts';
import { offerTools } from './tools.ts';
import { wakeWhenDue } from './waking.ts';
import { showWidget } from './widget.ts';

const THIS_PROCESS = {
  env: process.env,
  commandLine: [process.title, ...process.argv.slice(2)],
  out: (text: string) => writeAll(1, text),
  err: (text: string) => writeAll(2, text),
  fail() {
    process.exitCode = 1;
  },
};

type Given = Pick<Surroundings, 'tui'> & Partial<Surroundings> & { version: string; isForTurn?: boolean };

/** An older Pi would load the extension, and never send the events that hold the agent. */
const OLDEST_PI = '1.2.0';

/** The extension. Pi runs an event's handlers in the order in which they are registered here. */
export function activate(pi: Pi, { version, isForTurn, ...given }: Given): void {
  const link = new Link(pi, { ...THIS_PROCESS, ...given });
  const { env } = link.around;
  if (env[UNDER_CHECK] || (env[SKIP_HOOKS] && !isForTurn)) return;
  if (isNewer(OLDEST_PI, version)) {
    const advice = `goald needs Pi ${OLDEST_PI} or later, so no goal holds this session. Upgrade Pi, which takes Node 22.`;
    pi.on('session_start', (_event, ctx) => link.tell(ctx, advice, 'error'));
    return;
  }
  reportLifetime(link);
  followBranches(link);
  reportActivity(link);
  continueUntilProven(link);
  keepModelInformed(link);
  wakeWhenDue(link);
  showWidget(link);
  offerCommand(link);
  offerTools(link);
}
