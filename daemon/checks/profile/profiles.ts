import { checksOf } from '../../../shared/goal/queries.ts';
import type { Criterion, Goal } from '../../../shared/goal/schema.ts';
import { type Command, readShell, unquoted } from '../../../shared/shell/commands.ts';
import { isGoalctl, onlyReads } from '../../../shared/shell/line.ts';
import { programName, withoutWrappers } from '../../../shared/shell/wrappers.ts';
import type { ShellLine } from '../../workspace/actions.ts';
import { mayMoveHead } from '../../workspace/repository.ts';
import type { Snapshot } from '../../workspace/tree.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { whyNotExcusable } from './last-step.ts';
import { type CommandProfile, profileOfCommand } from './profile.ts';

const PROFILES_KEPT = 200;
const TASK_RUNNER = /^(g?make|just|task|rake|mage|ninja|ant)$/;

const programsIn = (line: string) =>
  readShell(line).commands.filter((command) => command.words.length > 0 && !onlyReads(command));

/** How a command appears in the list of processes, whatever wrapped it and wherever its program was found. */
function processText({ words }: Command): string {
  const [program, ...args] = withoutWrappers(words.map(unquoted));
  return [programName(program), ...args].join(' ');
}

/** More arguments leave it the same check, except that `make serve` is no run of `make`. */
const isRunOf = (check: string, command: string): boolean =>
  command === check || command.startsWith(TASK_RUNNER.test(check) ? `${check} -` : `${check} `);

/** Tells what the checks' and the agents' commands do, by the scripts in the tree of the latest scan. */
export class CommandProfiles {
  readonly #root: string;
  readonly #workspace: Workspace;
  readonly #known = new WeakMap<Snapshot, Map<string, CommandProfile>>();

  constructor(root: string, workspace: Workspace) {
    this.#root = root;
    this.#workspace = workspace;
  }

  /** Reading an observed report runs nothing, so it is always safe. A server would take a port from the agent. */
  isSafeToInterrupt(goal: Goal, { verify_command, cwd, serve }: Criterion): boolean {
    if (serve) return false;
    return !verify_command || (goal.run_ahead ?? this.#profileOf(verify_command, cwd).isSafeToInterrupt);
  }

  runsTests({ verify_command, cwd, before, result }: Criterion): boolean {
    if (!verify_command) return false;
    const { runsTests, isNamedForTests } = this.#profileOf(verify_command, cwd);
    return (before?.tests ?? result?.figures.tests) !== undefined || runsTests || isNamedForTests;
  }

  mayMoveHead({ text, cwd }: ShellLine): boolean {
    return mayMoveHead(text) || this.#profileOf(text, cwd).mayMoveHead;
  }

  /** Whether the command leads to a test runner that goald knows. */
  hasRunner({ verify_command, cwd }: Criterion): boolean {
    return !!verify_command && this.#profileOf(verify_command, cwd).runsTests;
  }

  /** An observed report has no exit code to explain. */
  whyNotExcusable({ verify_command, cwd }: Criterion): string | undefined {
    return verify_command ? whyNotExcusable(verify_command, this.#profileOf(verify_command, cwd)) : undefined;
  }

  /**
   * The parts of an agent's line that run tests or one of the goals' checks, as their processes would show them.
   * A line that calls goalctl has none, since it may be waiting for goald's own run.
   */
  testRunsIn({ text, cwd }: ShellLine, goals: Goal[]): string[] {
    if (readShell(text).commands.some(({ words }) => words.map(unquoted).some(isGoalctl))) return [];
    const ofChecks = goals
      .flatMap(checksOf)
      .flatMap(({ verify_command }) => programsIn(verify_command ?? '').slice(-1));
    const tree = { root: this.#root, files: this.#workspace.snapshot };
    const isTestRun = (command: Command) => {
      const { runsTests, isWatcher } = profileOfCommand(command, cwd, tree);
      const isCheck = ofChecks.some((check) => isRunOf(processText(check), processText(command)));
      return (runsTests || isCheck) && !isWatcher;
    };
    return programsIn(text).filter(isTestRun).map(processText);
  }

  #profileOf(line: string, cwd: string): CommandProfile {
    const files = this.#workspace.snapshot;
    const known = this.#known.get(files) ?? new Map<string, CommandProfile>();
    if (known.size >= PROFILES_KEPT) known.clear();
    const key = `${cwd}\0${line}`;
    const profile = known.get(key) ?? profileOfCommand(line, cwd, { root: this.#root, files });
    this.#known.set(files, known.set(key, profile));
    return profile;
  }
}
