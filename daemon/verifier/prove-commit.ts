import { messageOf } from '../../shared/errors.ts';
import { CHECK_TIMEOUT_MS } from '../../shared/goal/limits.ts';
import { nameOf } from '../../shared/goal/queries.ts';
import type { CommitFailure, RunLink } from '../../shared/goal/run-link.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { failureSignature } from '../../shared/reports/runner-output.ts';
import { shellWord } from '../../shared/shell/quote.ts';
import { shortHash } from '../../shared/text.ts';
import { runSideCommand } from '../checks/side-command.ts';
import { type CleanCheckoutParts, checkCommit } from './clean-checkout.ts';
import { type CommitParts, commitsOf } from './run-commits.ts';

type Parts = CleanCheckoutParts & CommitParts;

function failure(reason: string, excerpt = '', log: string | null = null): CommitFailure {
  return { reason, excerpt, log, signature: shortHash(failureSignature(reason + excerpt)) };
}

/** The first line of an error says what failed, and the rest is output. */
function failureOf(lead: string, error: unknown): CommitFailure {
  const [first = '', ...rest] = messageOf(error).split('\n');
  return failure(`${lead}: ${first}`, rest.join('\n'));
}

async function commitWork(parts: Parts, goal: Goal, run: RunLink, signal: AbortSignal): Promise<string> {
  const { runtime, checks } = parts;
  const commits = await commitsOf(parts, goal, run);
  const obstacle = await commits.obstacle();
  if (obstacle) throw new Error(obstacle);
  const hooks = await commits.usersHooks();
  return commits.commit(async (given) => {
    const args = [...(hooks ? ['-c', `core.hooksPath=${hooks}`] : []), ...given];
    const options = { cwd: runtime.paths.root, env: checks.environments.of(goal), timeoutMs: CHECK_TIMEOUT_MS, signal };
    // A hook may have put files aside, and needs time to put them back.
    const refusal = await runSideCommand(runtime, ['git', ...args.map(shellWord)].join(' '), {
      ...options,
      mayNeedCleanUp: true,
    });
    if (refusal) throw new Error(`git, or a commit hook, refused it (${refusal.why})\n${refusal.excerpt}`);
  });
}

async function checkCleanly(parts: Parts, goal: Goal, commit: string, signal: AbortSignal) {
  if (!goal.criteria.some(({ verify_command }) => verify_command)) return null;
  const { criteria } = await checkCommit(parts, goal, commit, signal);
  const failed = criteria.find(({ result }) => result && result.kind !== 'met');
  if (!failed?.result) return null;
  const { reason, excerpt, log } = failed.result;
  const cause = 'It may need a file that git ignores or that is not committed';
  return failure(`${nameOf(failed)} fails in a clean checkout of the commit (${reason}). ${cause}`, excerpt, log);
}

/** Commits a run's work, and runs the checks on that commit alone. Undefined if the tree is no longer `content`. */
export async function proveCommit(parts: Parts, goal: Goal, run: RunLink, content: string, signal: AbortSignal) {
  let id: string;
  try {
    id = await commitWork(parts, goal, run, signal);
  } catch (error) {
    return { id: null, failure: failureOf('The work could not be committed', error) };
  }
  const outdated = new AbortController();
  const unchecked = (error: unknown) => failureOf('The commit could not be checked', error);
  // git checks the commit out while the tree is scanned.
  const checked = checkCleanly(parts, goal, id, AbortSignal.any([signal, outdated.signal])).catch(unchecked);
  try {
    await parts.workspace.scan();
    // A hook that formats has changed the files, so the cheaper questions come first again.
    return parts.workspace.contentId(goal) === content ? { id, failure: await checked } : undefined;
  } catch (error) {
    return { id, failure: unchecked(error) };
  } finally {
    outdated.abort();
    await checked;
  }
}
