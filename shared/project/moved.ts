import {
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from '../errors.ts';
import { type Approved, checkoutOf } from './approved.ts';
import { textIn } from './git-folders.ts';
import type { Paths } from './paths.ts';

// A project's state is kept under a name made from its path. When the folder gets another path, the state follows it.

type Owner = Pick<Approved, 'root' | 'checkout'>;

/** approved.json names its project first, so that it need not be read whole. */
const OWNER = /"root":"(?:[^"\\]|\\.)*","checkout":"[^"]*"/;
const OWNER_BYTES = 8_192;
const EARLIER = '.earlier';

function attempt<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function ownerOf(state: string): Owner | undefined {
  return attempt(() => {
    const start = Buffer.alloc(OWNER_BYTES);
    const file = openSync(`${state}/approved.json`, 'r');
    try {
      readSync(file, start);
    } finally {
      closeSync(file);
    }
    const found = OWNER.exec(start.toString())?.[0];
    return found ? JSON.parse(`{${found}}`) : undefined;
  });
}

const foldersIn = (folder: string) => (attempt(() => readdirSync(folder)) ?? []).map((name) => `${folder}/${name}`);

const diskOf = (path: string): number => attempt(() => statSync(path).dev) ?? diskOf(dirname(path));

/** A move to another disk makes a new folder. It is the project if the old one is gone and it holds that very goal. */
function cameFromAnotherDisk({ root, folder }: Paths, state: string, owner: Owner): boolean {
  if (existsSync(owner.root) || diskOf(owner.root) === diskOf(root)) return false;
  return !!attempt(() => {
    const context = `${folder}/context.json`;
    // git does not keep this mode, so a clone that holds the file is no move.
    if (statSync(context).mode & 0o077) return false;
    const goal = JSON.stringify(JSON.parse(textIn(context)).state.goal.progress);
    const { goals } = (JSON.parse(textIn(`${state}/approved.json`)) as Approved).state;
    return goals.some(({ progress }) => progress.length > 0 && JSON.stringify(progress) === goal);
  });
}

/** The state that was kept for this very folder under another path. A copy or a clone is another folder. */
function stateBeforeMove(paths: Paths): string | undefined {
  const home = dirname(paths.state);
  const checkout = checkoutOf(paths.root);
  return [...foldersIn(home), ...foldersIn(`${home}/${EARLIER}`)].find((state) => {
    const owner = state !== paths.state && ownerOf(state);
    if (!owner) return false;
    if (owner.checkout !== checkout) return cameFromAnotherDisk(paths, state, owner);
    // With a bind mount, the folder is still at its old path too.
    return owner.root === paths.root || attempt(() => checkoutOf(owner.root)) !== checkout;
  });
}

/** Other hooks may be doing the same, so each step is one rename, and the next attempt completes what a crash left. */
function moveState(from: string, { root, state }: Paths): void {
  const inJson = (folder: string) => JSON.stringify(`${folder}/`).slice(0, -1);
  const owner = JSON.stringify({ root, checkout: checkoutOf(root) }).slice(1, -1);
  const text = readFileSync(`${from}/approved.json`, 'utf8')
    .replace(OWNER, () => owner)
    .replaceAll(inJson(from), () => inJson(state));
  const temporary = `${from}/approved.json.${process.pid}.tmp`;
  writeFileSync(temporary, text, { mode: 0o600, flush: true });
  renameSync(temporary, `${from}/approved.json`);
  if (existsSync(state) && ownerOf(state)?.checkout !== checkoutOf(root)) {
    // Another project had this path before. Its state stays where it can be found again.
    renameSync(state, `${state}-${Date.now()}`);
  }
  renameSync(from, state);
}

/** Gives a renamed or moved project its goal, history and baselines. */
export function followMove(paths: Paths): void {
  if (!existsSync(`${paths.folder}/.gitignore`) || ownerOf(paths.state)?.checkout === checkoutOf(paths.root)) return;
  const from = stateBeforeMove(paths);
  try {
    if (from) moveState(from, paths);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
}

/** Before a new folder at an old path takes over its state, keeps a copy: the old folder may only have been renamed. */
export function keepForEarlierFolder({ id, root, state }: Paths): void {
  const owner = ownerOf(state);
  if (!owner || owner.checkout === checkoutOf(root)) return;
  const copy = `${dirname(state)}/${EARLIER}/${id}`;
  attempt(() => {
    rmSync(copy, { recursive: true, force: true });
    mkdirSync(copy, { recursive: true, mode: 0o700 });
    for (const name of ['history.jsonl', 'live', 'setup.json', 'goals', 'approved.json']) {
      if (existsSync(`${state}/${name}`)) cpSync(`${state}/${name}`, `${copy}/${name}`, { recursive: true });
    }
  });
}
