// The daemon's side of the rules: it gathers what the work changed, and parses nothing.
import { globMatcher } from '../../../shared/glob.ts';
import type { Finding } from '../../../shared/goal/schema.ts';
import { Pace } from '../../../shared/pace.ts';
import { digest } from '../digest.ts';
import { readFile, stampOf, textOf } from '../disk.ts';
import { groupBy } from '../group.ts';
import { mergedChanges } from '../history/merged.ts';
import { readBlobs } from '../history/repository.ts';
import { CommandTracer } from '../scope/command-tracer.ts';
import { withBaseline } from '../store.ts';
import type { Command, Terms, TestChanges, Tree } from '../types.ts';
import { runInWorker } from '../worker/run.ts';
import { isBuiltByFolder, isCode, isLocalSetting, isTable, mayBeInput } from './files.ts';
import type { ChangedFile, Shortcut } from './types.ts';

/** How the tree differs from the one that the goal was set on. */
export interface WorkSoFar {
  /** Names that tree. */
  start: string;
  changed: string[];
  readStart(paths: string[]): Promise<Map<string, Buffer>>;
  /** Files that a session wrote, and that are no part of the tree. One is intact if no tool has written it since. */
  unlisted: { path: string; isIntact: boolean }[];
}

/** A larger file is generated, or data. */
const MAX_CODE_BYTES = 512 * 1024;
const MAX_FINDINGS = 500;
const MAX_RECENT = 3;

/** An agent stops many times without changing anything. */
const recent = new Map<string, Finding[]>();

export async function shortcutsIn(
  dir: string,
  tree: Tree,
  terms: Terms,
  work: WorkSoFar,
  { newTests, doubtfulFiles }: TestChanges,
): Promise<Finding[]> {
  const takenOut = terms.protect.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const isTakenOut = globMatcher(takenOut, { bareNames: 'anywhere' });
  const paths = work.changed.filter((path) => (isCode(path) || isTable(path)) && !isTakenOut(path));
  const unlisted = work.unlisted.map(({ path }) => path);
  const handMade = work.unlisted.flatMap(({ path, isIntact }) => (isIntact && mayBeInput(path) ? path : []));
  const hasLocalFiles = handMade.length > 0 || unlisted.some((path) => isLocalSetting(path) || isBuiltByFolder(path));
  if (!paths.some((path) => isCode(path) && tree.files.has(path)) && !hasLocalFiles) return [];
  const [byOthers, traced] = await Promise.all([
    othersVersions(dir, tree, paths),
    Promise.all((terms.failedAtStart ?? []).map((commands) => trace(commands, tree))),
  ]);
  const failedChecks = traced.map(({ words }) => words);
  const checkScripts = traced.flatMap(({ scripts }) => scripts);
  const { reports = [] } = terms;
  // A file may have been written since the scan, so its id alone does not name what is read here.
  const ids = work.changed.map((path) => [path, tree.files.get(path), stampOf(tree.root, path)]);
  const key = digest(
    JSON.stringify([
      tree.root,
      work.start,
      ids,
      takenOut,
      [...byOthers],
      failedChecks,
      reports,
      work.unlisted,
      newTests,
      doubtfulFiles,
    ]),
  );
  const known = recent.get(key);
  if (known) return known;

  const changed = await versionsOf(paths, tree, work, byOthers);
  const job = {
    root: tree.root,
    changed,
    paths: [...tree.files.keys()],
    newTests,
    doubtfulFiles,
    failedChecks,
    checkScripts,
    reports,
    unlisted,
    handMade,
  };
  const findings = findingsOf(await runInWorker('findShortcuts', job));
  if (recent.set(key, findings).size > MAX_RECENT) recent.delete(recent.keys().next().value ?? '');
  return findings;
}

/** By path, the blobs that other people's commits brought since the goal was set. */
async function othersVersions(dir: string, tree: Tree, paths: string[]): Promise<Map<string, string[]>> {
  const origin = await withBaseline(dir, async (baseline) => baseline.origin);
  // Accepting changes moves the baseline's commit, and the work is still judged from the start.
  const changes = origin ? await mergedChanges(tree, { ...origin, commit: origin.start }, isCode) : [];
  const wanted = new Set(paths);
  const versions = changes.flatMap(({ to }) => (to && wanted.has(to.path) ? to : []));
  return new Map([...groupBy(versions, ({ path }) => path)].map(([path, all]) => [path, all.map(({ blob }) => blob)]));
}

/** The scripts that judge for a check, and the words of all the commands that it leads to. */
async function trace(commands: Command[], tree: Tree) {
  const tracer = new CommandTracer(tree);
  await tracer.follow(commands);
  const scripts = [...tracer.reached.keys()].filter((path) => isCode(path) && tree.files.has(path));
  return { scripts, words: [...new Set(tracer.words.flatMap((word) => word.split(/[/:=@ ]|\.\w+$/)))] };
}

async function versionsOf(paths: string[], tree: Tree, work: WorkSoFar, byOthers: Map<string, string[]>) {
  const pace = new Pace();
  const [starts, blobs] = await Promise.all([work.readStart(paths), readBlobs(tree, [...byOthers.values()].flat())]);
  const text = (bytes?: Buffer | null) => (bytes ? textOf(bytes) : undefined);
  const files: ChangedFile[] = [];
  for (const path of paths) {
    if (pace.due()) await pace.rest();
    const bytes = tree.files.has(path) ? readFile(tree.root, path, MAX_CODE_BYTES).bytes : undefined;
    if ((tree.files.has(path) && !bytes) || (starts.get(path)?.length ?? 0) > 2 * MAX_CODE_BYTES) continue;
    const others = (byOthers.get(path) ?? []).flatMap((blob) => text(blobs.get(blob)) ?? []);
    const file = { path, text: text(bytes), start: text(starts.get(path)), byOthers: others };
    if (file.text === undefined || !others.includes(file.text)) files.push(file);
  }
  return files;
}

/** A finding keeps its id while its code stays, wherever that moves in the file. */
function findingsOf(shortcuts: Shortcut[]): Finding[] {
  const counts = new Map<string, number>();
  return shortcuts.slice(0, MAX_FINDINGS).map(({ path, kind, detail, line, evidence }) => {
    const key = `${path}\0${kind}\0${evidence}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return { id: digest(`${key}\0${counts.get(key)}`).slice(0, 12), path, kind, detail, line };
  });
}
