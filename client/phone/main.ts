import { elect } from '../../shared/election.ts';
import { messageOf } from '../../shared/errors.ts';
import { callPhone } from '../../shared/phone/call.ts';
import { phonePaths } from '../../shared/phone/paths.ts';
import { fileVersionOf } from '../../shared/project/file-version.ts';
import { serve } from '../connection/serve.ts';
import { writeAll } from '../stdio.ts';
import { Phone } from './phone.ts';
import { liveRoots } from './projects.ts';

// Usage: goald-phone. A daemon or `goalctl phone pair` starts it.

const TICK_MS = 2_000;
/** How long it stays with no goal to steer, and with no chat to serve. */
const IDLE_MS = 60_000;
const UNPAIRED_MS = 3_000;

async function main(): Promise<void> {
  const { env } = process;
  const paths = phonePaths(env);
  const program = fileVersionOf(__filename);
  const lease = await elect(paths);
  if (!lease) return void writeAll(1, 'A phone process runs already.\n');

  const phone = new Phone(paths, env);
  const idleMs = serve(lease.server, phone.requests, ['ping', 'notify', 'identify', 'pair', 'greet']);
  phone.followConfig();
  lease.publish();
  writeAll(1, 'Serving the phone.\n');

  function reasonToEnd(): 'done' | 'upgraded' | undefined {
    if (!lease?.isHeld()) return 'done';
    if (!phone.settings?.chat) return idleMs() > UNPAIRED_MS ? 'done' : undefined;
    if (idleMs() > IDLE_MS && liveRoots(env).length === 0) return 'done';
    return idleMs() > 0 && fileVersionOf(__filename) !== program ? 'upgraded' : undefined;
  }

  const reason = await new Promise<string>((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, resolve);
    process.on('SIGHUP', () => {});
    setInterval(() => {
      const found = reasonToEnd();
      if (found) resolve(found);
      else phone.followConfig();
    }, TICK_MS);
  });
  lease.unpublish();
  await phone.close();
  lease.release();
  if (reason === 'upgraded') await callPhone(env, 'ping', {});
}

main().then(
  () => process.exit(),
  (error) => {
    writeAll(2, `goald: ${messageOf(error)}\n`);
    process.exit(1);
  },
);
