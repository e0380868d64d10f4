import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { refused } from './errors.ts';
import { forEachPaced } from './pace.ts';
import type { Env } from './project/paths.ts';

/** The variables that point git at a repository, which a git hook's environment has. */
const LOCATIONS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_\w+|NAMESPACE|PREFIX)$/;
/** Has git write a checkout's files on every core. */
export const PARALLEL_CHECKOUT = 'checkout.workers=0';
const SETTINGS = ['core.fsmonitor=false', 'core.hooksPath=/dev/null', 'core.splitIndex=false', PARALLEL_CHECKOUT];

const LINK_MODE = '120000';

export interface TreeEntry {
  path: string;
  type: string;
  id: string;
  isLink: boolean;
}

export const withoutGitLocations = (env: Env): Env =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !LOCATIONS.test(name)));

/** git in one folder. Unlike `shared/git.ts` it gives bytes, and says why it failed. */
export class Git {
  readonly #cwd: string;
  readonly #env: Env;

  /** `locations` points git at another index or the like. Any that `env` has are dropped. */
  constructor(cwd: string, env: Env, locations: Env = {}) {
    this.#cwd = cwd;
    this.#env = {
      ...withoutGitLocations(env),
      ...locations,
      PATH: `${env.PATH}:/usr/bin:/usr/local/bin`,
      GIT_OPTIONAL_LOCKS: '0',
    };
  }

  async bytes(args: string[], input = ''): Promise<Buffer> {
    const argv = [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args];
    const child = spawn('git', argv, { cwd: this.#cwd, env: this.#env });
    const exit = new Promise((resolve, reject) => child.on('close', resolve).on('error', reject));
    child.stdin.on('error', () => {}).end(input);
    // Each chunk is copied to Node's pool of buffers. Thousands of separate ones would leave gaps in the allocator's heap.
    const [code, output, errors] = await Promise.all([
      exit,
      child.stdout.map((chunk) => Buffer.from(chunk)).toArray(),
      text(child.stderr),
    ]);
    if (code !== 0) throw refused(`git ${args[0]} failed in ${this.#cwd}: ${errors.trim().slice(-500)}`);
    return Buffer.concat(output);
  }

  async text(args: string[], input = ''): Promise<string> {
    return (await this.bytes(args, input)).toString();
  }

  /** Undefined if git fails. */
  line(args: string[]): Promise<string | undefined> {
    return this.text(args).then(
      (output) => output.trim(),
      () => undefined,
    );
  }

  /** The records of a command that was given `-z`. */
  async records(args: string[], input = ''): Promise<string[]> {
    return (await this.text(args, input)).split('\0').slice(0, -1);
  }

  /** The commit that a user's revision names, if any. */
  async commitNamed(rev: string): Promise<string | undefined> {
    // In two steps, since `:/text^{commit}` would search for the suffix too.
    const object = await this.line(['rev-parse', '--verify', '--end-of-options', rev]);
    return object && /^\w+$/.test(object) ? this.line(['rev-parse', '--verify', `${object}^{commit}`]) : undefined;
  }

  tipOf(branch: string): Promise<string | undefined> {
    return this.line(['rev-parse', '--verify', '--quiet', `refs/heads/${branch}`]);
  }

  async isMerging(): Promise<boolean> {
    return !!(await this.line(['rev-parse', '--verify', '--quiet', 'MERGE_HEAD']));
  }

  /** The files of a merge that are not resolved, from this folder. */
  async conflicts(): Promise<string[]> {
    const entries = await this.records(['ls-files', '-z', '--unmerged', '--', ':/']);
    return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
  }

  async ignoredAmong(paths: string[]): Promise<string[]> {
    if (paths.length === 0) return [];
    // git fails when it ignores none of them.
    return this.records(['check-ignore', '-z', '--stdin'], paths.join('\0')).catch(() => []);
  }

  /** The files and submodules of a commit, from this folder down. */
  async tree(commit: string): Promise<TreeEntry[]> {
    const entries: TreeEntry[] = [];
    await forEachPaced(await this.records(['ls-tree', '-r', '-z', commit]), (record) => {
      // A record is `MODE TYPE ID\tPATH`.
      const tab = record.indexOf('\t');
      const space = record.lastIndexOf(' ', tab);
      const type = record.slice(record.indexOf(' ') + 1, space);
      entries.push({
        path: record.slice(tab + 1),
        type,
        id: record.slice(space + 1, tab),
        isLink: record.startsWith(LINK_MODE),
      });
    });
    return entries;
  }

  /** The content of each blob, or undefined for one that the repository lacks. */
  async blobs(ids: string[]): Promise<(Buffer | undefined)[]> {
    const output = await this.bytes(['cat-file', '--batch', '--buffer'], `${ids.join('\n')}\n`);
    let at = 0;
    return ids.map(() => {
      const start = output.indexOf('\n', at) + 1;
      const [, type, size] = output.toString('latin1', at, start - 1).split(' ');
      at = type === 'blob' ? start + Number(size) + 1 : start;
      return type === 'blob' ? output.subarray(start, at - 1) : undefined;
    });
  }
}
