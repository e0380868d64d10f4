import { basename, dirname, join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import { statOf } from '../../../shared/project/file-version.ts';
import type { Env } from '../../../shared/project/paths.ts';
import type { Target } from './checkout.ts';
import { copyAll, namesIn, readParsed } from './files.ts';

const MAX_SEED_BYTES = 2 * 2 ** 30;
/** Fingerprints come first. Cargo writes them last, so a build under way leaves none for a half-written library. */
const PARTS = ['.fingerprint', 'build', 'deps'];

const crateOf = (name: string) => name.replaceAll('-', '_');

/** The crates that come from a registry or from git. The project's own are always compiled from the copy. */
function outsideCrates(lockfile: string): Set<string> {
  const { package: all = [] } = readParsed<{ package: { name: string; source?: string }[] }>(lockfile, parse);
  const crates = new Set(all.map(({ name }) => crateOf(name)));
  for (const { name, source } of all) if (!source) crates.delete(crateOf(name));
  return crates;
}

/** Gives Cargo a target folder inside the copy, with the dependencies that the user has compiled already. */
export async function prepareCargo({ top, env, signal }: Target, paths: string[]): Promise<Env> {
  const [manifest] = paths.filter((path) => basename(path) === 'Cargo.toml').sort((a, b) => a.length - b.length);
  if (!manifest) return { CARGO_TARGET_DIR: undefined };
  const workspace = join(top.from, dirname(manifest));
  const from = resolve(workspace, env.CARGO_TARGET_DIR || 'target');
  const to = join(top.to, dirname(manifest), 'target');
  const crates = outsideCrates(`${workspace}/Cargo.lock`);
  const entries = PARTS.flatMap((part) =>
    namesIn(`${from}/debug/${part}`)
      .filter((name) => crates.has(crateOf(/^(?:lib(?=.*\.(?!d$)))?(.+)-\w{16}\b/.exec(name)?.[1] ?? '')))
      .map((name) => `debug/${part}/${name}`),
  );
  const bytes = entries.reduce((sum, entry) => sum + (statOf(`${from}/${entry}`)?.size ?? 0), 0);
  for (const entry of bytes <= MAX_SEED_BYTES ? entries : []) {
    await copyAll(
      { from: `${from}/${entry}`, to: `${to}/${entry}` },
      { moves: [{ from, to }], signal, keepsTimes: true },
    );
  }
  return { CARGO_TARGET_DIR: to };
}
