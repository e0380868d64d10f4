import { readAll, writeAll } from '../client/stdio.ts';
import { runHook } from './run-hook.ts';

const [, , host] = process.argv;
const input = host && !host.startsWith('-') ? readAll(0).toString() : '';

runHook(host, input, process.env, process.cwd).then(({ progress, stdout, stderr, exit = 0 }) => {
  for (const line of [progress, stdout]) if (line) writeAll(1, `${JSON.stringify(line)}\n`);
  if (stderr) writeAll(2, `${stderr}\n`);
  process.exit(exit);
});
