import { copyFileSync, existsSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { git } from '../../shared/git.ts';
import { Git } from '../../shared/git-command.ts';
import type { RunLink } from '../../shared/goal/run-link.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { textIn } from '../../shared/project/git-folders.ts';
import type { Env } from '../../shared/project/paths.ts';
import { commitMessageOf, subjectOf } from '../../shared/runs/subject.ts';
import { clip } from '../../shared/text.ts';

export interface Work {
  root: string;
  env: Env;
  goal: Goal;
  run: RunLink;
  /** Whether an untracked file is somebody's work, and not a product of the set-up or of a check. */
  isWork(path: string): boolean;
  /** From the root. A repository may track it, and it is still goald's. */
  contextFile: string;
}

const CONFLICT_MARKER = /^(<{7}|>{7}) /m;

/** Commits a run's work. It never changes a file, and for a run in place neither the index nor a branch. */
export class Commits {
  readonly #work: Work;
  readonly #git: Git;

  constructor(work: Work) {
    this.#work = work;
    this.#git = new Git(work.root, work.env);
  }

  /** Why the work cannot be committed as it stands. It is worded for the agent. */
  async obstacle(): Promise<string | undefined> {
    const { root, run } = this.#work;
    if (run.branch && !(await this.#isOnBranch())) {
      return `the work must be on the branch ${run.branch}. Bring it there, and leave that branch checked out`;
    }
    const unmerged = await this.#git.conflicts();
    const marked = unmerged.filter((path) => CONFLICT_MARKER.test(textIn(`${root}/${path}`)));
    return marked.length > 0 ? `a merge conflict is left in ${clip(marked.join(', '), 300)}` : undefined;
  }

  /** The folder of hooks that the user's own checkout has. A worktree may lack it, or hold an agent's edits to it. */
  async usersHooks(): Promise<string | undefined> {
    const { run, env } = this.#work;
    const folder = (await git(run.checkout, env, ['rev-parse', '--git-path', 'hooks']))?.trim();
    const hooks = folder && resolve(run.checkout, folder);
    return hooks && existsSync(hooks) ? hooks : undefined;
  }

  /**
   * Gives the commit that holds the work. `runGit` makes it, with the user's hooks and signing, and throws if they
   * refuse. It takes the place of a commit of work in progress, so that the hooks see all of the change.
   */
  async commit(runGit: (args: string[]) => Promise<void>): Promise<string> {
    const { goal, run } = this.#work;
    const message = commitMessageOf(goal.statement);
    if (!run.branch) return this.#commitAside(message);
    const [head, isUnfinished] = await Promise.all([this.#head(), this.#isUnfinished(), this.#stage(this.#git)]);
    if (isUnfinished) await this.#git.text(['reset', '--soft', 'HEAD~']);
    try {
      if (await this.#hasStaged()) await runGit(['commit', '--quiet', '--cleanup=whitespace', '--message', message]);
    } catch (error) {
      if (isUnfinished) await this.#git.text(['reset', '--soft', head]);
      throw error;
    }
    return this.#head();
  }

  /** Commits the work as it stands, with no hooks or signing, and gives that commit. */
  async save(): Promise<string> {
    const message = `WIP: ${subjectOf(this.#work.goal.statement)}\n\n${this.#unfinishedNote}`;
    // A commit would conclude a merge whose conflicts may still be open.
    if (!(await this.#isOnBranch()) || (await this.#git.isMerging())) return this.#commitAside(message);
    await this.#stage(this.#git);
    if (await this.#hasStaged()) {
      const amend = (await this.#isUnfinished()) ? ['--amend', '--allow-empty'] : [];
      await this.#git.text(['commit', '--quiet', '--no-gpg-sign', ...amend, '--message', message]);
    }
    return this.#head();
  }

  get #unfinishedNote(): string {
    return `This is the unfinished work of the run ${this.#work.run.id}. It is not proven.`;
  }

  async #head(): Promise<string> {
    return (await this.#git.text(['rev-parse', '--verify', 'HEAD'])).trim();
  }

  async #isOnBranch(): Promise<boolean> {
    return (await this.#git.line(['symbolic-ref', 'HEAD'])) === `refs/heads/${this.#work.run.branch}`;
  }

  async #isUnfinished(): Promise<boolean> {
    const body = await this.#git.line(['log', '-1', '--no-show-signature', '--format=%b']);
    return body === this.#unfinishedNote && !(await this.#git.isMerging());
  }

  async #hasStaged(): Promise<boolean> {
    return (await this.#git.line(['diff', '--cached', '--quiet'])) === undefined || this.#git.isMerging();
  }

  async #stage(index: Git): Promise<void> {
    const { isWork, contextFile } = this.#work;
    const untracked = await index.records(['ls-files', '-z', '--others', '--exclude-standard', '--', ':/']);
    // The project may be one folder of its repository, and the work may reach beyond it.
    const added = untracked.filter((path) => path.startsWith('../') || isWork(path));
    await index.text(['add', '--update', '--', ':/', `:(exclude,literal)${contextFile}`]);
    if (added.length > 0) await index.text(['update-index', '--add', '-z', '--stdin'], `${added.join('\0')}\0`);
  }

  /** Through an index of its own, to a ref that is no branch. */
  async #commitAside(message: string): Promise<string> {
    const { root, env, run } = this.#work;
    const usual = resolve(root, (await this.#git.text(['rev-parse', '--git-path', 'index'])).trim());
    const index = `${usual}.goald`;
    const aside = new Git(root, env, { GIT_INDEX_FILE: index });
    try {
      if (existsSync(usual)) copyFileSync(usual, index);
      await this.#stage(aside);
      const tree = (await aside.text(['write-tree'])).trim();
      if (tree === (await aside.line(['rev-parse', 'HEAD^{tree}']))) return await this.#head();
      const commit = (await aside.text(['commit-tree', '--no-gpg-sign', '-p', 'HEAD', '-m', message, tree])).trim();
      await aside.text(['update-ref', `refs/goald/runs/${run.id}`, commit]);
      return commit;
    } finally {
      rmSync(index, { force: true });
    }
  }
}
