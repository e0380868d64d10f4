import { REVIEW } from '../../shared/goal/limits.ts';
import type { Host } from '../../shared/goal/schema.ts';
import { runProcess } from '../../shared/process.ts';
import { UNDER_CHECK } from '../../shared/project/environment.ts';
import type { Env } from '../../shared/project/paths.ts';
import { type ReviewEnd, type ReviewJob, readingFolder } from '../../shared/rpc/review-job.ts';
import { newAccount } from '../agents/account.ts';
import type { Account } from '../agents/agent.ts';
import { AGENTS } from '../agents/agents.ts';
import { describeFailure, keepTail, runAgent } from '../agents/run-agent.ts';
import { transcriptFollower } from '../agents/transcript-follower.ts';
import { INSTRUCTIONS, promptOf } from './prompt.ts';

interface Setting {
  job: ReviewJob;
  folder: string;
  env: Env;
  signal: AbortSignal;
}

/** Far more than any verdict, and less than the daemon takes in one request. */
const ANSWER_BYTES = 100_000;

async function askCommand(command: string, { job, env, signal }: Setting): Promise<ReviewEnd> {
  const { statement, brief, criteria, diff } = job.input;
  let stdout = Buffer.alloc(0);
  let stderr = '';
  const end = await runProcess(['/bin/sh', '-c', command], {
    cwd: job.root,
    env,
    signal,
    input: JSON.stringify({ statement, brief, criteria, diff }),
    onStdout(chunk) {
      stdout = Buffer.concat([stdout, chunk]).subarray(-ANSWER_BYTES);
    },
    onStderr(chunk) {
      stderr = keepTail(stderr + chunk);
    },
  });
  const detail = describeFailure('the command', end, stderr);
  return { answer: stdout.toString(), tokens: 0, error: detail ? { detail } : undefined };
}

/** Several hosts report no dollars, so the number of steps bounds their cost. */
function whyEnd({ costUsd = 0, toolCalls }: Account): string | undefined {
  if (toolCalls > REVIEW.toolCalls) return `it made more than ${REVIEW.toolCalls} tool calls`;
  return costUsd > REVIEW.costUsd ? `it cost more than $${REVIEW.costUsd}` : undefined;
}

async function askHost({ host, model }: { host: Host; model?: string }, setting: Setting): Promise<ReviewEnd> {
  const { job, folder: spare, env, signal } = setting;
  const agent = AGENTS[host];
  const folder = readingFolder(spare);
  const wording = { instructions: INSTRUCTIONS, prompt: promptOf(job.input) };
  const launch = agent.launchReading({ folder, spare, model, ...wording, maxCostUsd: REVIEW.costUsd, env });
  const account = newAccount();
  const followTranscript = transcriptFollower(launch.transcript, account, undefined);
  const limit = new AbortController();
  const failure = await runAgent(agent, launch, {
    cwd: folder,
    env,
    signal: AbortSignal.any([signal, limit.signal]),
    account,
    onEvent() {
      const reason = whyEnd(account);
      if (reason) limit.abort(reason);
    },
  });
  await followTranscript();
  const { text, tokens, costUsd } = account;
  const detail = limit.signal.reason ?? account.error?.detail ?? failure;
  const error = detail ? { detail, response: account.error?.response } : undefined;
  return { answer: text.slice(-ANSWER_BYTES), error, tokens, cost_usd: costUsd };
}

export async function review(setting: Setting): Promise<ReviewEnd> {
  const { reviewer, root } = setting.job;
  // As inside a check, goald's hooks do nothing, and `goalctl` has only the agent's rights.
  const inside = { ...setting, env: { ...setting.env, [UNDER_CHECK]: root } };
  return 'command' in reviewer ? askCommand(reviewer.command, inside) : askHost(reviewer, inside);
}
