import { rm } from 'node:fs/promises';
import { posix } from 'node:path';
import { messageOf } from '../../shared/errors.ts';
import { mayComeBack } from '../../shared/goal/branches.ts';
import { checksOf, goalById, isLive } from '../../shared/goal/queries.ts';
import type { Inspection } from '../../shared/goal/review.ts';
import type { Finding, Goal } from '../../shared/goal/schema.ts';
import { stepsOf, textOf } from '../../shared/shell/steps.ts';
import type { Basics, Commit, Daemon } from '../daemon.ts';

/** The integrity module and its arguments for a goal, on the tree of the latest sweep. */
async function open({ paths, checker }: Daemon, goal: Goal) {
  const commands = checksOf(goal).flatMap(({ verify_command, cwd }) =>
    (verify_command ? stepsOf(verify_command) : []).map((step) => ({
      cwd: posix.join(cwd, step.cwd).replace(/^\.$|\/$/, ''),
      argv: step.words.map(textOf),
    })),
  );
  const tree = { root: paths.root, files: checker.tree.latest };
  const terms = { commands, protect: goal.protect, testsMayChange: goal.tests_may_change };
  const integrity = await import('../integrity/baseline.ts');
  return { integrity, args: [baselineFolder(paths, goal.id), tree, terms] as const };
}

export const baselineFolder = (paths: Daemon['paths'], goalId: string) => `${paths.goals}/${goalId}/baseline`;

export async function takeBaseline(daemon: Daemon, goal: Goal): Promise<void> {
  const { integrity, args } = await open(daemon, goal);
  await integrity.takeBaseline(...args);
}

export async function extendBaseline(daemon: Daemon, goal: Goal): Promise<void> {
  await daemon.checker.tree.sweep();
  const { integrity, args } = await open(daemon, goal);
  await integrity.extendBaseline(...args);
}

/** Without its baseline nothing can be proven about the checks, so the user must look. */
export async function inspect(daemon: Daemon, goal: Goal): Promise<Inspection> {
  if (checksOf(goal).length === 0) return { findings: [], approved: [], added: [] };
  try {
    const { integrity, args } = await open(daemon, goal);
    return await integrity.findWeakening(...args);
  } catch (err) {
    daemon.log.error({ err }, 'could not compare with the baseline');
    const finding = { id: 'baseline', path: 'baseline', kind: 'baseline_lost', detail: messageOf(err) };
    return { findings: [finding], approved: [], added: [] };
  }
}

export async function diffOf(daemon: Daemon, goal: Goal, findings: Finding[]): Promise<string> {
  const ofFiles = findings.filter(({ kind }) => kind !== 'fewer_tests' && kind !== 'baseline_lost');
  if (ofFiles.length === 0) return '';
  const { integrity, args } = await open(daemon, goal);
  return integrity.diffFindings(...args, ofFiles as Parameters<typeof integrity.diffFindings>[3]);
}

/** A baseline can be large, and serves only a live goal. */
export function dropSpentBaselines({ paths, log }: Basics, { before, state }: Commit): void {
  const ended = before.goals.filter((goal) => isLive(goal) && !isLive(goalById(state, goal.id)));
  for (const { id } of ended.filter((goal) => !mayComeBack(state, goal))) {
    rm(baselineFolder(paths, id), { recursive: true, force: true }).catch((err) => log.warn({ err }, 'baseline kept'));
  }
}
