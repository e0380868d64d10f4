import { Git } from '../../shared/git-command.ts';
import { goalById, isLive } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { gitFolders } from '../../shared/project/git-folders.ts';
import type { Run } from '../../shared/runs/run.ts';
import { shortCommit } from '../../shared/text.ts';
import { committedVersions, versionsOnDisk } from '../verifier/versions.ts';
import { MAX_DIFF_BYTES, patchesOf } from '../verifier/work-diff.ts';
import type { Diff } from './api.ts';
import { type Place, type Sources, type Subject, selectorOf } from './places.ts';

const none = (span: string): Diff => ({ span, files: null, left_out: [] });

/** What merging the run would bring. Once it is merged, all that it did from its base. */
async function diffOfRun({ runtime }: Sources, { base }: Run, commit: string): Promise<Diff> {
  const { root } = runtime.paths;
  const git = new Git(gitFolders(root)?.top ?? root, runtime.env);
  if (!(await git.commitNamed(commit))) return none(`The repository no longer has the commit ${shortCommit(commit)}.`);
  const shared = await git.line(['merge-base', 'HEAD', commit]);
  const from = shared && shared !== commit ? shared : base;
  const paths = await git.records(['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, commit]);
  const sides = { before: committedVersions(git, from), after: committedVersions(git, commit) };
  const patches = await patchesOf(runtime, paths, sides, MAX_DIFF_BYTES);
  return { ...patches, span: `From commit ${shortCommit(from)} to the run's commit, ${shortCommit(commit)}` };
}

/** The starting tree goes when a goal ends, so the commit that the goal was set on stands in for it. */
async function diffOfEnded({ runtime }: Sources, { paths: { root } }: Place, goal: Goal): Promise<Diff> {
  const { changed_files: paths, environment } = goal;
  const from = environment.commit;
  if (!from || !paths) return none("This goal's starting tree is no longer kept.");
  const sides = { before: committedVersions(new Git(root, runtime.env), from), after: versionsOnDisk(root) };
  const patches = await patchesOf(runtime, paths, sides, MAX_DIFF_BYTES);
  const which = (goal.changed_file_count ?? 0) > paths.length ? `The first ${paths.length} files` : 'The files';
  return { ...patches, span: `${which} that the work changed, from commit ${shortCommit(from)} to how they are now` };
}

/** The work on a goal, file by file. */
export async function diffOf(sources: Sources, { place, goal: goalId }: Subject): Promise<Diff> {
  const { run } = place;
  const goal = goalById(place.state(), goalId);
  if (goal && isLive(goal)) {
    const diff = await place.ask('goal.diff', selectorOf(goal));
    return { ...diff, span: diff.files ? 'Since the goal was set' : "This goal's starting tree was not saved." };
  }
  if (run?.commit && run.goal_id === goalId) return diffOfRun(sources, run, run.commit);
  return goal ? diffOfEnded(sources, place, goal) : none("This goal's starting tree is no longer kept.");
}
