import { badInput, refused } from '../../../shared/errors.ts';
import { Git } from '../../../shared/git-command.ts';
import type { Env } from '../../../shared/project/paths.ts';
import { clip, oneLine } from '../../../shared/text.ts';
import { runUnattended } from '../../runner/unattended.ts';

/** The commit that runs start from. */
export interface Base {
  commit: string;
  /** The local branch that the user named, or is on. */
  branch: string | null;
  /** The files and new folders that differ from HEAD, from the top of the repository. */
  uncommitted: string[];
}

const STAND_IN = { NAME: 'goald', EMAIL: 'goald@localhost' };

export async function baseOf(git: Git, rev = 'HEAD'): Promise<Base> {
  const [commit, name, changes] = await Promise.all([
    git.commitNamed(rev),
    git.line(['rev-parse', '--symbolic-full-name', '--verify', '--end-of-options', rev]),
    git.records(['status', '--porcelain', '-z', '--no-renames', '--', ':/', ':(exclude).goald']),
  ]);
  if (!commit && rev === 'HEAD') throw badInput('The repository has no commit to start from. Commit your files first.');
  if (!commit)
    throw badInput(`--base "${clip(oneLine(rev), 80)}" names no commit. Give a branch, a tag or a commit id.`);
  const branch = /^refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec(name ?? '')?.[1] ?? null;
  return { commit, branch, uncommitted: changes.map((change) => change.slice('XY '.length)) };
}

/** The environment with goald's name for commits, where git knows none of the user's. Undefined if it knows one. */
export async function standInIdentity(git: Git): Promise<Env | undefined> {
  if (await git.line(['var', 'GIT_COMMITTER_IDENT'])) return undefined;
  const roles = ['AUTHOR', 'COMMITTER'];
  return Object.fromEntries(
    roles.flatMap((role) => Object.entries(STAND_IN).map(([field, value]) => [`GIT_${role}_${field}`, value])),
  );
}

/** The remote that `--pr` pushes to, once it is known that a pull request could be opened. */
export async function remoteForPullRequests(root: string, env: Env): Promise<string> {
  const git = new Git(root, env);
  const remotes = (await git.text(['remote'])).split('\n').filter(Boolean);
  const remote = [await git.line(['config', 'remote.pushDefault']), 'origin', ...remotes].find(
    (name) => name && remotes.includes(name),
  );
  if (!remote) throw refused('--pr needs a remote to push to. Add one with `git remote add origin URL`.');
  await runUnattended(['gh', 'auth', 'status'], root, env).catch((error) => {
    throw refused(`--pr needs GitHub's gh, signed in with \`gh auth login\`. ${error.message}`);
  });
  return remote;
}
