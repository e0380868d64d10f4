import { readShell, unquoted } from '../../../shared/shell/commands.ts';
import { programName } from '../../../shared/shell/wrappers.ts';
import { clip, showCommand, wordSet } from '../../../shared/text.ts';
import { stopsEarly } from '../named-tests.ts';
import type { CommandProfile, ProfiledStep } from './profile.ts';

/** Steps that judge nothing, so nothing is lost if a failure skips them. */
const IDLE = wordSet(': true echo printf tee cd pushd popd set export exit');
const MAY_RUN_TESTS = /test|spec|\b[tn]ox\b/i;
const STOPS_AT_FIRST = /^(-[qvsl]*x[qvsl]*|--exitfirst|--maxfail(=.*)?|--stepwise|--stop-on-\w+|--max-failures(=.*)?)$/;

/** Build tools that leave out the remaining targets or modules after a failure, and the flag that makes them go on. */
const GOES_ON_WITH = [
  { program: /^cargo$/, flag: '--no-fail-fast' },
  { program: /^gradlew?$/, flag: '--continue' },
  { program: /^mvnw?$/, flag: '-Dmaven.test.failure.ignore' },
];

const shown = ({ argv }: ProfiledStep) => `\`${clip(showCommand(argv.join(' ')), 80)}\``;
const isIdle = ([program = ':']: string[]) => IDLE.has(program);

function whyRunnerMayStop(runner: ProfiledStep, line: string): string | undefined {
  // Arguments after `npm test --` reach the runner too.
  const words = [...runner.argv, ...line.split(/\s+/)];
  if (words.some((word) => STOPS_AT_FIRST.test(word)) || stopsEarly(words.join(' '))) {
    return 'it stops at a failure, so later tests may not run. Leave that option out';
  }
  const needed = GOES_ON_WITH.find(({ program }) => program.test(programName(runner.argv[0])))?.flag;
  if (!needed || words.some((word) => word.startsWith(needed))) return undefined;
  return `${shown(runner)} leaves out later tests after a failure. Add ${needed}`;
}

/**
 * Why goald cannot tell that failed tests alone made a command fail, if it cannot. That takes one test runner, which is
 * the last step and runs to its end. Otherwise an excused failure could hide a step that failed, or never ran.
 */
export function whyNotExcusable(line: string, profile: CommandProfile): string | undefined {
  const ownCheck = 'Give the test runner a check of its own';
  const steps = profile.steps.filter(({ argv }) => !isIdle(argv));
  const runner = steps.find(({ kind }) => kind === 'test');
  if (!runner) return 'it runs no test runner that goald knows';
  const { commands, syntax } = readShell(line);
  const typed = commands.filter(({ words }) => !isIdle(words.map(unquoted)));
  if (typed.length > 1 && syntax.has('AndOr')) {
    return `it has several steps, and its exit code could come from any of them. ${ownCheck}`;
  }
  const later = profile.isInOrder ? steps[steps.indexOf(runner) + 1] : steps.find((step) => step !== runner);
  if (later) return `a failed test could keep ${shown(later)} from running, or hide its failure. ${ownCheck}`;
  const other = steps.find(({ kind, argv }) => kind === 'unknown' && MAY_RUN_TESTS.test(argv.join(' ')));
  if (other) return `${shown(other)} may run tests too. ${ownCheck}`;
  if (profile.hasLoop) return `it may run ${shown(runner)} several times. ${ownCheck}`;
  return whyRunnerMayStop(runner, line);
}
