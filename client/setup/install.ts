import { existsSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { HOSTS, type Host } from '../../shared/goal/schema.ts';
import { readTextFile } from '../../shared/project/json-file.ts';
import type { Labelled } from '../../shared/setup/additions.ts';
import { namesBundle } from '../../shared/setup/bundles.ts';
import { readRecord, type SetupRecord, saveRecord } from '../../shared/setup/record.ts';
import { type Edit, ownFolders, planEdit, removeEmptyFolders, writeEdits } from './edits.ts';
import { exclusion } from './git.ts';
import type { InstallTarget } from './host-setup.ts';
import { HOST_SETUPS } from './hosts/index.ts';

const additionsOf = (target: InstallTarget, hosts: Host[]) =>
  hosts.flatMap((host) => HOST_SETUPS[host].additions(target));

/** The hosts that `init` connected: those in its record, and those of a project that has been moved or copied since. */
export function connectedHosts(target: InstallTarget): Host[] {
  const recorded = readRecord(target.paths)?.hosts;
  const isWired = ({ file }: Labelled) => {
    try {
      return namesBundle(readTextFile(resolve(target.paths.root, file), { followLink: false }) ?? '');
    } catch {
      return false;
    }
  };
  return recorded ?? HOSTS.filter((host) => additionsOf(target, [host]).some(isWired));
}

function plan(
  { paths }: InstallTarget,
  wanted: Labelled[],
  unwanted: Labelled[],
  earlier: SetupRecord['files'],
): Edit[] {
  const files = new Set([...[...wanted, ...unwanted].map(({ file }) => file), ...Object.keys(earlier)]);
  return [...files].map((file) => {
    const inFile = (additions: Labelled[]) => additions.filter((each) => each.file === file);
    return planEdit(paths.root, file, inFile(wanted), inFile(unwanted), earlier[file]);
  });
}

/** Connects the hosts, and brings what an earlier `init` wrote up to date. `lasting` edits outlive `uninstall`. */
export async function install(target: InstallTarget, hosts: Host[], lasting: Edit[]): Promise<Edit[]> {
  const { paths, node } = target;
  const earlier = readRecord(paths);
  const wanted = additionsOf(target, hosts);
  const planWith = (more: Labelled[]) => plan(target, [...wanted, ...more], [], earlier?.files ?? {});
  const created = planWith([]).flatMap(({ file, record }) => (record?.created ? file : []));
  const edits = planWith(await exclusion(target, created));
  const files = Object.fromEntries(edits.flatMap(({ file, record }) => (record ? [[file, record]] : [])));
  const made = ownFolders(paths.root, edits, !!earlier);
  const folders = [...new Set([...(earlier?.folders ?? []), ...made])];
  // First, so that the files' originals are safe before they are touched.
  saveRecord(paths, { hosts, node, program: target.program('goalctl'), files, folders });
  try {
    writeEdits([...edits, ...lasting]);
  } catch (error) {
    removeEmptyFolders(paths.root, made);
    if (earlier) saveRecord(paths, earlier);
    else rmSync(paths.setup);
    throw error;
  }
  return [...edits, ...lasting];
}

/** The edits that undo `init`, and a function that makes them. */
export async function planRemoval(target: InstallTarget): Promise<{ edits: Edit[]; remove(): void }> {
  const { root, setup } = target.paths;
  const earlier = readRecord(target.paths);
  const unwanted = additionsOf(target, connectedHosts(target)).filter(({ file }) => existsSync(resolve(root, file)));
  const excluded = await exclusion(
    target,
    unwanted.map(({ file }) => file),
  );
  const edits = plan(target, [], [...unwanted, ...excluded], earlier?.files ?? {});
  const remove = () => {
    // First, or the daemon would put back the files that the record names.
    rmSync(setup, { force: true });
    try {
      writeEdits(edits);
    } catch (error) {
      if (earlier) saveRecord(target.paths, earlier);
      throw error;
    }
    removeEmptyFolders(root, earlier?.folders ?? ownFolders(root, edits, false));
  };
  return { edits, remove };
}
