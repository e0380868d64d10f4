import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { constants } from 'node:os';
import { badInput, isGoalError } from '../../shared/errors.ts';
import { checkThatIs } from '../../shared/shell/check-in-line.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { call } from '../connection/client.ts';
import { statusFromFiles } from '../connection/status.ts';
import type { Context, Io, Outcome } from './command.ts';

/** Prints goald's run of the check as it comes, and gives its exit code. Undefined if goald makes no whole run. */
async function followRun({ connection, session }: Context, io: Io, command: string): Promise<number | undefined> {
  const options = { start: false, signal: io.signal };
  for (let ticket: string | undefined; ; ) {
    const news = await call(connection, 'check.follow', { command, ticket, session }, options).catch((error) => {
      if (!isGoalError(error) || error.kind !== 'no_daemon') throw error;
    });
    if (!news) {
      if (ticket) io.err('goalctl: The daemon went away during the run, so the command runs again.\n');
      return undefined;
    }
    for (const { stream, text } of news.output) (stream === 'stdout' ? io.out : io.err)(text);
    if (news.exit?.problem) io.err(`goalctl: This run of the check gave no answer: ${news.exit.problem}.\n`);
    if (news.exit) return news.exit.code;
    ticket = news.ticket;
  }
}

/** Hosts run `goalctl check` without asking, so it must run nothing but a check that the user has approved. */
async function runInShell({ connection, session, cwd }: Context, { env }: Io, command: string): Promise<number> {
  const { goal } = await statusFromFiles(connection, session);
  if (!goal || !checkThatIs(command, goal, { root: connection.paths.root, cwd: realpathSync(cwd) })) {
    const named = clip(oneLine(command), 80);
    throw badInput(`"${named}" is not one of the goal's checks for this folder, so it was not run. Run it by itself.`);
  }
  const { status, signal, error } = spawnSync('/bin/sh', ['-c', command], { cwd, env, stdio: 'inherit' });
  if (error) throw error;
  return status ?? 128 + constants.signals[signal ?? 'SIGKILL'];
}

/** `goalctl check --only CMD`: one check, with the output and the exit code that the command itself would give. */
export async function checkOnly(context: Context, command: string): Promise<Outcome> {
  const { io, flags } = context;
  if (!io || flags.json) throw badInput("--only prints the command's own output. Use it in a shell, without --json.");
  const exit = (await followRun(context, io, command)) ?? (await runInShell(context, io, command));
  return { text: '', json: undefined, exit };
}
