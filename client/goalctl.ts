import { runCli } from './commands/run.ts';
import { hasOwnTerminal, isTerminal, readAll, readAllThenTerminal, writeAll } from './stdio.ts';

const { env } = process;
const isColourWanted =
  !env.NO_COLOR && ((!!env.FORCE_COLOR && env.FORCE_COLOR !== '0') || (isTerminal(1) && env.TERM !== 'dumb'));

const argv = process.argv.slice(2);
// As in `gh issue view 12 | goalctl import -`.
const isPipedAtTerminal = argv.includes('-') && !isTerminal(0) && isTerminal(1) && hasOwnTerminal();

runCli(argv, {
  cwd: process.cwd(),
  env,
  // As SIGPIPE would end it, which Node ignores.
  out: (text) => writeAll(1, text) || process.exit(128 + 13),
  err: (text) => writeAll(2, text),
  readStdin: () => (isPipedAtTerminal ? readAllThenTerminal() : readAll(0)),
  isTerminal: isPipedAtTerminal || (isTerminal(0) && isTerminal(1)),
  hasColour: isColourWanted,
}).then((code) => process.exit(code));
