// The worker: a process that does one job for the daemon and exits, which gives back all that the parsers took.
import { messageOf } from '../../../shared/errors.ts';
import { JOBS, type Jobs } from './jobs.ts';

process.once('message', async ({ name, args }: { name: keyof Jobs; args: unknown[] }) => {
  const job = JOBS[name] as (...args: unknown[]) => Promise<unknown>;
  const reply = await job(...args).then(
    (result) => ({ result }),
    (error) => ({ error: messageOf(error) }),
  );
  process.send?.(reply, () => process.disconnect());
});
process.once('disconnect', () => process.exit());
