import { spawnSync } from 'node:child_process';
import { gitEnvironment } from '../../shared/git.ts';
import { fileVersionOf } from '../../shared/project/file-version.ts';
import { gitFolders, textIn } from '../../shared/project/git-folders.ts';
import type { Env } from '../../shared/project/paths.ts';

/** Where HEAD is: on a branch, or detached at a commit. Both are null where there is no git to ask. */
export interface Head {
  branch: string | null;
  detachedAt: string | null;
}

/** What the HEAD file holds in a repository that keeps its refs in a reftable. */
const REFTABLE_HEAD = 'ref: refs/heads/.invalid';
const GIT_MS = 2_000;

/** git, less its commands that leave HEAD alone; the tools that drive git; and scripts that are named for branches. */
const MOVES_HEAD =
  /\bgit\b(?! +(add|blame|diff|fetch|grep|log|ls-files|push|rev-parse|show|status)\b)|\b(gh|glab|gt|hub|jj)\s|(^|\s)[^-\s]\S{0,200}branch/;

/** If HEAD moves while a command that cannot move it runs, such as the tests, then someone else moved it. */
export const mayMoveHead = (command: string): boolean => MOVES_HEAD.test(command);

const headFrom = (text: string): Head => ({
  branch: /^ref: refs\/heads\/(.+)/.exec(text)?.[1] ?? null,
  detachedAt: /^[0-9a-f]{40,}/.exec(text)?.[0] ?? null,
});

/** The project's git repository. Its HEAD is read on every hook, so git is started only where nothing else can tell. */
export class Repository {
  readonly #root: string;
  readonly #env: () => Env;
  #asked: { version: string; head: Head } | undefined;

  constructor(root: string, env: () => Env) {
    this.#root = root;
    this.#env = env;
  }

  /** Differs after every move of HEAD, even one that has been undone. */
  get headVersion(): string {
    const own = gitFolders(this.#root)?.own;
    return own ? `${fileVersionOf(`${own}/HEAD`)} ${fileVersionOf(`${own}/reftable/tables.list`)}` : '';
  }

  get head(): Head {
    const own = gitFolders(this.#root)?.own;
    const text = own ? textIn(`${own}/HEAD`).trim() : '';
    if (text !== REFTABLE_HEAD) return headFrom(text);
    const version = this.headVersion;
    if (this.#asked?.version !== version) {
      const ref = this.#git('symbolic-ref', '--quiet', 'HEAD');
      this.#asked = { version, head: headFrom(ref ? `ref: ${ref}` : this.#git('rev-parse', '--verify', 'HEAD')) };
    }
    return this.#asked.head;
  }

  #git(...args: string[]): string {
    const env = gitEnvironment(this.#env());
    return spawnSync('git', args, { cwd: this.#root, env, encoding: 'utf8', timeout: GIT_MS }).stdout ?? '';
  }
}
