import { runCli } from './commands/run.ts';
import { isTerminal, readAll, writeAll } from './stdio.ts';

const { env } = process;
const isColourWanted =
  !env.NO_COLOR && ((!!env.FORCE_COLOR && env.FORCE_COLOR !== '0') || (isTerminal(1) && env.TERM !== 'dumb'));

runCli(process.argv.slice(2), {
  cwd: process.cwd(),
  env,
  // As SIGPIPE would end it, which Node ignores.
  out: (text) => writeAll(1, text) || process.exit(128 + 13),
  err: (text) => writeAll(2, text),
  readStdin: () => readAll(0),
  isTerminal: isTerminal(0) && isTerminal(1),
  hasColour: isColourWanted,
}).then((code) => process.exit(code));
