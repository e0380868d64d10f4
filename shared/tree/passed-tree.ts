import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Goal } from '../goal/schema.ts';
import { replaceFile } from '../project/durable.ts';
import type { Paths } from '../project/paths.ts';

/** The tree on which a goal's checks last passed. It outlives the goal, so that a later receipt can be held against it. */
export interface PassedTree {
  /** The goal's `passed_tree`. */
  id: string;
  /** Each file's path and content id. */
  files: [string, string][];
  /** The other files that were there, such as those that the checks wrote. */
  outputs: string[];
  /** The files that differed from the starting tree. Null if that tree was not saved. */
  work: string[] | null;
}

const fileOf = (paths: Paths, goalId: string) => `${paths.goals}/${goalId}/passed-tree.json`;

export function writePassedTree(paths: Paths, goalId: string, tree: PassedTree): void {
  const file = fileOf(paths, goalId);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  replaceFile(file, JSON.stringify(tree));
}

/** Undefined if it is missing, damaged or about another tree. */
export function readPassedTree(paths: Paths, goal: Goal): PassedTree | undefined {
  try {
    const tree: PassedTree = JSON.parse(readFileSync(fileOf(paths, goal.id), 'utf8'));
    return tree.id === goal.passed_tree ? tree : undefined;
  } catch {
    return undefined;
  }
}
