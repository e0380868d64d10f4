import { existsSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { HOSTS, type Host } from '../../shared/goal/schema.ts';
import { readTextFile } from '../../shared/project/json-file.ts';
import { type Labelled, namesBundle } from './additions.ts';
import { type Edit, ownFolders, planEdit, removeEmptyFolders, writeEdits } from './edits.ts';
import { exclusion } from './git.ts';
import type { Site } from './host-setup.ts';
import { HOST_SETUPS } from './hosts/index.ts';
import { readRecord, type SetupRecord, saveRecord } from './record.ts';

const additionsOf = (site: Site, hosts: Host[]) => hosts.flatMap((host) => HOST_SETUPS[host].additions(site));

/** The hosts that `init` connected: those in its record, and those of a project that has been moved or copied since. */
export function connectedHosts(site: Site): Host[] {
  const recorded = readRecord(site.paths)?.hosts;
  const isWired = ({ file }: Labelled) => {
    try {
      return namesBundle(readTextFile(resolve(site.paths.root, file), { followLink: false }) ?? '');
    } catch {
      return false;
    }
  };
  return recorded ?? HOSTS.filter((host) => additionsOf(site, [host]).some(isWired));
}

function plan({ paths }: Site, wanted: Labelled[], unwanted: Labelled[], earlier: SetupRecord['files']): Edit[] {
  const files = new Set([...[...wanted, ...unwanted].map(({ file }) => file), ...Object.keys(earlier)]);
  return [...files].map((file) => {
    const inFile = (additions: Labelled[]) => additions.filter((each) => each.file === file);
    return planEdit(paths.root, file, inFile(wanted), inFile(unwanted), earlier[file]);
  });
}

/** Connects the hosts, and brings what an earlier `init` wrote up to date. `lasting` edits outlive `uninstall`. */
export async function install(site: Site, hosts: Host[], lasting: Edit[]): Promise<Edit[]> {
  const { paths, node } = site;
  const earlier = readRecord(paths);
  const wanted = additionsOf(site, hosts);
  const planWith = (more: Labelled[]) => plan(site, [...wanted, ...more], [], earlier?.files ?? {});
  const created = planWith([]).flatMap(({ file, record }) => (record?.created ? file : []));
  const edits = planWith(await exclusion(site, created));
  const files = Object.fromEntries(edits.flatMap(({ file, record }) => (record ? [[file, record]] : [])));
  const made = ownFolders(paths.root, edits, !!earlier);
  const folders = [...new Set([...(earlier?.folders ?? []), ...made])];
  // First, so that the files' originals are safe before they are touched.
  saveRecord(paths, { hosts, node, program: site.program('goalctl'), files, folders });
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
export async function planRemoval(site: Site): Promise<{ edits: Edit[]; remove(): void }> {
  const { root, setup } = site.paths;
  const earlier = readRecord(site.paths);
  const unwanted = additionsOf(site, connectedHosts(site)).filter(({ file }) => existsSync(resolve(root, file)));
  const excluded = await exclusion(
    site,
    unwanted.map(({ file }) => file),
  );
  const edits = plan(site, [], [...unwanted, ...excluded], earlier?.files ?? {});
  const remove = () => {
    writeEdits(edits);
    removeEmptyFolders(root, earlier?.folders ?? ownFolders(root, edits, false));
    rmSync(setup, { force: true });
  };
  return { edits, remove };
}
