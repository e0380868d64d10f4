import { writeAll } from '../../client/stdio.ts';
import { UNDER_CHECK } from '../../shared/project/environment.ts';
import { reportActivity } from './activity.ts';
import type { Pi } from './api.ts';
import { followBranches } from './branches.ts';
import { offerCommand } from './command.ts';
import { keepModelInformed } from './context.ts';
import { continueUntilProven } from './continuation.ts';
import { reportLifetime } from './lifetime.ts';
import { Link, type Surroundings } from './link.ts';
import { offerTools } from './tools.ts';
import { showWidget } from './widget.ts';

const THIS_PROCESS = {
  env: process.env,
  out: (text: string) => writeAll(1, text),
  err: (text: string) => writeAll(2, text),
  fail() {
    process.exitCode = 1;
  },
};

/** The extension. Pi runs an event's handlers in the order in which they are registered here. */
export function activate(pi: Pi, given: Pick<Surroundings, 'tui'> & Partial<Surroundings>): void {
  const link = new Link(pi, { ...THIS_PROCESS, ...given });
  if (link.around.env[UNDER_CHECK]) return;
  reportLifetime(link);
  followBranches(link);
  reportActivity(link);
  continueUntilProven(link);
  keepModelInformed(link);
  showWidget(link);
  offerCommand(link);
  offerTools(link);
}
