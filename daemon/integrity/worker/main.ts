// The worker: a process that does the jobs of one comparison and is then ended, which gives back all that the parsers took.
import { messageOf } from '../../../shared/errors.ts';
import { JOBS, type Jobs } from './jobs.ts';

process.on('message', async ({ id, name, args }: { id: number; name: keyof Jobs; args: unknown[] }) => {
  const job = JOBS[name] as (...args: unknown[]) => Promise<unknown>;
  const reply = await job(...args).then(
    (result) => ({ id, result }),
    (error) => ({ id, error: messageOf(error) }),
  );
  process.send?.(reply);
});
process.once('disconnect', () => process.exit());
