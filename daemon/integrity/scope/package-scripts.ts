import { posix } from 'node:path';
import picomatch from 'picomatch';
import { leadsOut } from '../../../shared/relative-path.ts';
import { readText } from '../disk.ts';
import type { Tree } from '../types.ts';
import { isVendored } from './conventions.ts';

export interface PackageScript {
  manifest: string;
  name: string;
  /** Undefined when no such script exists yet. */
  text?: string;
}

const MANAGER = /^(npm|pnpm|yarn|bun)$/;
const ACROSS_PACKAGES = /^(turbo|lerna|nx)$/;
const SEVERAL_SCRIPTS = /^(npm-run-all2?|run-[sp])$/;
const FOLDER_FLAG = /^(--prefix|-C|--dir|--cwd)$/;
const PACKAGE_FLAG = /^(-w|--workspace|workspace|--filter|-F|--scope)$/;
const ALL_FLAG = /^(-ws|--workspaces|workspaces|-r|--recursive)$/;
const FILLER = /^(run|run-script|run-many|foreach|affected)$/;
const RUNS_NO_SCRIPT = /^(exec|dlx|x|install|i|ci|add|audit|ls|pack)$/;

/** Tells which package.json scripts a command runs. */
export class PackageScripts {
  readonly #tree: Tree;
  readonly #read = new Map<string, { name?: unknown; scripts?: Record<string, unknown> }>();
  #all: string[] | undefined;

  constructor(tree: Tree) {
    this.#tree = tree;
  }

  runBy(cwd: string, program: string, args: string[]): PackageScript[] {
    const isNodeRun = program === 'node' && args[0] === '--run';
    if (!isNodeRun && ![MANAGER, ACROSS_PACKAGES, SEVERAL_SCRIPTS].some((kind) => kind.test(program))) return [];
    const words = args
      .slice(0, args.includes('--') ? args.indexOf('--') : undefined)
      .flatMap((word) => word.split('='));
    const names: string[] = [];
    const packages: string[] = [];
    let folder = cwd;
    let everywhere = ACROSS_PACKAGES.test(program);
    for (let at = 0; at < words.length; at++) {
      const word = words[at] ?? '';
      if (program === 'pnpm' && word === '-w') folder = '.';
      else if (FOLDER_FLAG.test(word)) folder = posix.join(cwd, words[++at] ?? '');
      else if (PACKAGE_FLAG.test(word)) packages.push(words[++at] ?? '');
      else if (word === '--loglevel' || word === '--reporter') at++;
      else if (ALL_FLAG.test(word)) everywhere = true;
      else if (!word.startsWith('-') && !FILLER.test(word)) names.push(/^(t|tst)$/.test(word) ? 'test' : word);
    }
    if (MANAGER.test(program)) names.splice(RUNS_NO_SCRIPT.test(names[0] ?? '') && !words.includes('run') ? 0 : 1);
    const manifests = everywhere || packages.length > 0 ? this.#workspaces(packages) : this.#nearest(folder);
    return manifests.flatMap((manifest) => {
      const scripts = this.scriptsOf(manifest);
      const matching = (name: string) =>
        name.includes('*') ? Object.keys(scripts).filter((key) => picomatch.isMatch(key, name)) : [name];
      return names
        .flatMap(matching)
        .flatMap((name) => [`pre${name}`, name, `post${name}`])
        .map((name) => ({ manifest, name, text: typeof scripts[name] === 'string' ? scripts[name] : undefined }));
    });
  }

  scriptsOf(manifest: string): Record<string, unknown> {
    return this.#manifest(manifest).scripts ?? {};
  }

  /** The nearest manifest, and the places on the way to it where a new one would take over. */
  #nearest(folder: string): string[] {
    const manifest = posix.join(folder, 'package.json');
    if (this.#tree.files.has(manifest) || manifest === 'package.json' || leadsOut(folder)) return [manifest];
    return [manifest, ...this.#nearest(posix.dirname(folder))];
  }

  /** The packages that plain names or paths select; all of them for any other kind of filter. */
  #workspaces(filters: string[]): string[] {
    this.#all ??= [...this.#tree.files.keys()].filter((path) => /(^|\/)package\.json$/.test(path) && !isVendored(path));
    const all = this.#all;
    const selected = filters.map((filter) =>
      all.filter((path) => path === posix.join(filter, 'package.json') || this.#manifest(path).name === filter),
    );
    return selected.length > 0 && selected.every((paths) => paths.length > 0) ? selected.flat() : all;
  }

  #manifest(path: string) {
    if (!this.#read.has(path)) {
      try {
        this.#read.set(path, JSON.parse(readText(this.#tree.root, path) ?? '{}'));
      } catch {
        // A broken manifest runs nothing. The script's name is protected all the same.
        this.#read.set(path, {});
      }
    }
    return this.#read.get(path) ?? {};
  }
}
