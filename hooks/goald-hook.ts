import { readAll, writeAll } from '../client/stdio.ts';
import { runHook } from './run-hook.ts';

const [, , host] = process.argv;
const input = host && !host.startsWith('-') ? readAll(0).toString() : '';

runHook(host, input, process.env, process.cwd).then(({ stdout, stderr, exit = 0 }) => {
  if (stdout) writeAll(1, `${JSON.stringify(stdout)}\n`);
  if (stderr) writeAll(2, `${stderr}\n`);
  process.exit(exit);
});
