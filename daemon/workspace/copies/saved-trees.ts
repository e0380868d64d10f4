import { existsSync } from 'node:fs';
import { cp, readFile, readlink, rm } from 'node:fs/promises';
import { goalById, isLive } from '../../../shared/goal/queries.ts';
import { forEachPaced } from '../../../shared/pace.ts';
import { Serial } from '../../../shared/serial.ts';
import { shortHash } from '../../../shared/text.ts';
import { treeId } from '../../../shared/tree/sources.ts';
import type { Commit, Runtime } from '../../runtime/runtime.ts';
import type { ScannedFiles, Snapshot } from '../tree.ts';
import { findRepositories } from './repositories.ts';
import { contentsOf, type Place, readManifest, type SavedFile, saveTree } from './saved-tree.ts';

export interface FileChange {
  path: string;
  kind: 'added' | 'changed' | 'deleted';
}

async function byPath(files: SavedFile[]): Promise<Map<string, SavedFile>> {
  const saved = new Map<string, SavedFile>();
  await forEachPaced(files, (file) => saved.set(file.path, file));
  return saved;
}

/** The content of trees that a live goal may need again, such as the one that it started from. */
export class SavedTrees {
  readonly #runtime: Runtime;
  readonly #writes = new Serial();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    runtime.bus.on('commit', (commit) => this.#removeUnused(commit));
  }

  /** Reads the files as they are now, so call it straight after the scan. Gives the saved tree's id. */
  save(goalId: string, snapshot: Snapshot, scanned: ScannedFiles): Promise<string> {
    return this.#writes.run(async () => {
      const { paths, env } = this.#runtime;
      // The same files under another HEAD are another tree, to a check that asks git.
      const repositories = await findRepositories(paths.root, snapshot.keys(), env);
      const id = `${treeId(snapshot, () => true, 'every file')}-${shortHash(JSON.stringify(repositories))}`;
      const place = this.placeOf(goalId, id);
      if (!existsSync(`${place.stem}.jsonl`)) await saveTree(place, snapshot, repositories, scanned);
      return id;
    });
  }

  /** What was done to the saved tree to give the snapshot, in the order of the paths. */
  async changes(goalId: string, id: string, snapshot: Snapshot): Promise<FileChange[]> {
    const place = this.placeOf(goalId, id);
    const saved = await byPath((await readManifest(place)).files);
    const changes: FileChange[] = [];
    for (const [path, content] of snapshot) {
      const file = saved.get(path);
      if (file ? file.id === content : content === 'special') continue;
      // A link's content id also changes with the file that it leads to.
      if (file && 'link' in file && file.link === (await readlink(`${place.root}/${path}`).catch(() => ''))) continue;
      changes.push({ path, kind: file ? 'changed' : 'added' });
    }
    for (const path of saved.keys()) if (!snapshot.has(path)) changes.push({ path, kind: 'deleted' });
    return changes.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** The content of those paths that the tree has. A symlink gives its text, as it does in git. */
  async readAll(goalId: string, id: string, paths: string[]): Promise<Map<string, Buffer>> {
    return (await this.open(goalId, id)).readAll(paths);
  }

  /** For many reads of one tree, since its list of files is as long as the project. */
  async open(goalId: string, id: string) {
    const place = this.placeOf(goalId, id);
    const { repositories, files: all } = await readManifest(place);
    const saved = await byPath(all);
    return {
      sizeOf: (path: string) => saved.get(path)?.size,
      async readAll(paths: string[]): Promise<Map<string, Buffer>> {
        const files = paths.flatMap((path) => saved.get(path) ?? []);
        const contents = new Map<string, Buffer>();
        for await (const [{ path }, content] of contentsOf(place, { repositories, files })) {
          contents.set(path, typeof content === 'string' ? await readFile(content) : content);
        }
        return contents;
      },
    };
  }

  /** Gives a second goal the saved trees of the first, under the same ids. */
  async share(fromGoalId: string, toGoalId: string): Promise<void> {
    const from = this.#folderOf(fromGoalId);
    if (existsSync(from)) await cp(from, this.#folderOf(toGoalId), { recursive: true });
  }

  placeOf(goalId: string, id: string): Place {
    const { paths, env } = this.#runtime;
    return { root: paths.root, stem: `${this.#folderOf(goalId)}/${id}`, env };
  }

  #folderOf(goalId: string): string {
    return `${this.#runtime.paths.goals}/${goalId}/trees`;
  }

  #removeUnused({ before, state }: Commit): void {
    for (const { id } of before.goals.filter((goal) => isLive(goal) && !isLive(goalById(state, goal.id)))) {
      const removal = this.#writes.run(() => rm(this.#folderOf(id), { recursive: true, force: true }));
      removal.catch((err) => this.#runtime.log.warn({ err }, 'saved trees kept'));
    }
  }
}
