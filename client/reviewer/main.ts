import { readFileSync } from 'node:fs';
import { messageOf } from '../../shared/errors.ts';
import { projectPaths } from '../../shared/project/paths.ts';
import { jobFile, type ReviewJob } from '../../shared/rpc/review-job.ts';
import { type Connection, call } from '../connection/client.ts';
import { review } from './review.ts';

// The reviewer's process. It has the sign-in of whoever started it, and lives only while the daemon wants its answer.

async function main(folder: string): Promise<void> {
  const { env } = process;
  const job: ReviewJob = JSON.parse(readFileSync(jobFile(folder), 'utf8'));
  const { ticket } = job;
  const connection: Connection = { paths: projectPaths(job.root, env), env, caller: { via: 'tool' } };
  const unwanted = new AbortController();
  const end = () => unwanted.abort();
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, end);
  call(connection, 'reviewer.attend', { ticket }, { start: false }).then(end, end);
  const outcome = await review({ job, folder, env, signal: unwanted.signal }).catch((error) => ({
    error: { detail: messageOf(error) },
  }));
  await call(connection, 'reviewer.finish', { ticket, ...outcome }, { start: false });
}

main(process.argv[2] ?? '').then(
  () => process.exit(0),
  () => process.exit(1),
);
