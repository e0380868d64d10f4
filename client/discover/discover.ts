import { posix, relative } from 'node:path';
import { VENDOR_FOLDERS } from '../../shared/project/vendor.ts';
import { type Check, Folder, quoted, realPathOf } from './folder.ts';
import { gradleChecks, mavenChecks } from './jvm.ts';
import { nodeChecks } from './node.ts';
import { pythonChecks } from './python.ts';
import { cargoChecks, goChecks, localCiChecks, makeChecks } from './tools.ts';
import { narrowedToPackage } from './workspace.ts';

export interface Suggestion {
  description: string;
  /** Runs from `cwd`, with no shell. */
  command: string;
  /** A path or glob relative to `cwd`, which the command writes on every run. */
  report?: string;
  /** Ticked beforehand. */
  recommended: boolean;
}

const TOOLCHAINS = [nodeChecks, pythonChecks, goChecks, cargoChecks, mavenChecks, gradleChecks];
const NOT_PACKAGES = /^(?:\.|(?:examples?|samples?|fixtures|testdata|templates?|third[_-]party|docs?|tests?|env)$)/;
const MAX_PACKAGES_BELOW = 12;

/** The project's own checks, those of the current package first. Reads files and runs nothing. */
export function discoverChecks({ root, cwd }: { root: string; cwd: string }): Suggestion[] {
  const top = realPathOf(root);
  const here = new Folder(realPathOf(cwd), top);
  const packages = here.lineage().map(packageAt);
  const nearest = packages.find(hasTests);
  const below = nearest ? [] : packagesBelow(here);
  const member = nearest && memberOf(nearest, packages);
  const ticked = member ?? nearest;
  const suggestions = [...(member ? [member] : []), ...packages, ...below].flatMap((found) =>
    found.checks.map((check) =>
      suggest(
        check,
        relative(here.path, found.folder.path),
        found === ticked || !ticked,
        label(found.about ?? found.folder),
      ),
    ),
  );
  return suggestions.sort((a, b) => Number(b.recommended) - Number(a.recommended));

  function label(folder: Folder): string {
    return folder === here ? '' : relative(top, folder.path) || 'the whole project';
  }
}

interface Package {
  folder: Folder;
  checks: Check[];
  /** The package that the checks are about, where they run from the workspace around it. */
  about?: Folder;
}

const hasTests = ({ checks }: Package) => checks.some((check) => check.kind === 'test');

function packageAt(folder: Folder): Package {
  const own = TOOLCHAINS.flatMap((find) => find(folder));
  // A Makefile's tests usually wrap the toolchain's, so ticking both would run them twice.
  const isCovered = hasTests({ folder, checks: own });
  const make = makeChecks(folder).map((check): Check => (isCovered ? { ...check, kind: 'other' } : check));
  const checks = [...own, ...make, ...localCiChecks(folder)];
  const isShared = (check: Check) => checks.some((other) => other !== check && other.description === check.description);
  return {
    folder,
    checks: checks.map((check) =>
      isShared(check) ? { ...check, description: `${check.description} (${check.command})` } : check,
    ),
  };
}

/** The tests of the current package, where only its workspace has a command for them. */
function memberOf(workspace: Package, lineage: Package[]): Package | undefined {
  for (const { folder: about } of lineage.slice(0, lineage.indexOf(workspace))) {
    const checks = workspace.checks.flatMap(
      (check) => (check.kind === 'test' && narrowedToPackage(check, workspace.folder, about)) || [],
    );
    if (checks.length > 0) return { folder: workspace.folder, about, checks };
  }
  return undefined;
}

/** For a repository whose top has no tests of its own: backend/ and frontend/, or packages/*. */
function packagesBelow(top: Folder): Package[] {
  const childrenOf = (folder: Folder) =>
    folder.names
      .filter((name) => !VENDOR_FOLDERS.has(name) && !NOT_PACKAGES.test(name))
      .map((name) => folder.child(name))
      .filter((child) => child.names.length > 0);
  const found: Package[] = [];
  for (const child of childrenOf(top)) {
    const own = packageAt(child);
    for (const folder of own.checks.length ? [child] : childrenOf(child)) {
      const candidate = folder === child ? own : packageAt(folder);
      if (hasTests(candidate)) found.push(candidate);
      if (found.length === MAX_PACKAGES_BELOW) return found;
    }
  }
  return found;
}

function suggest(check: Check, way: string, isNearest: boolean, place: string): Suggestion {
  return {
    description: place ? `${check.description} in ${place}` : check.description,
    command: way ? `cd ${quoted(way)} && ${check.command}` : check.command,
    ...(check.report && !posix.isAbsolute(check.report) && { report: posix.join(way, check.report) }),
    recommended: isNearest && check.kind === 'test',
  };
}
