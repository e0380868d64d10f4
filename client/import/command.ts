import { isNamedForTests, kindOf as kindOfProgram, rewritesFiles } from '../../shared/shell/programs.ts';
import { planCommand, textOf } from '../../shared/shell/steps.ts';
import { withoutWrappers } from '../../shared/shell/wrappers.ts';

/** Beside test runners and linters, the commands that exist to check something. */
const TASK = new RegExp(
  `^(?:${[
    String.raw`(?:npm|pnpm|yarn|bun|turbo|nx|deno|make|just|task|rake|mix|composer|mise)(?: \S+){0,4}? \S*(?:test|lint|check|build|verify|e2e|coverage|tsc)\S*`,
    'tox|nox|go build|(?:cargo|dotnet|swift|flutter|dart|bazel|forge) build|terraform validate',
    String.raw`(?:\./)?(?:mvnw?|gradlew?)(?: \S+){0,4}? \S*(?:test|check|verify|build|package|compile)|python3? manage\.py test`,
  ].join('|')})(?: |$)`,
);
/** These read as a command even with no backticks, as in "npm run lint passes". */
const BARE_COMMAND =
  /^((?:(?:npm|pnpm|yarn|bun)(?: run)?|npx|make|cargo|go|dotnet|mvn|swift|uv run) [\w:-]+|pytest|mypy|ruff check|tsc)((?: [-.]\S*)*)(?= (?:still |must |should )?(?:pass|succeed))/;
/** Commands that may do anything, and so count only where the text says that they succeed. */
const SCRIPT =
  /^(?:\.\/\S+|(?:[\w.-]+\/)+[\w.-]+\.sh|(?:bash|sh|node|tsx|python3?) \S+\.\w+|(?:npm|pnpm|yarn|bun) run \S+|make|(?:! )?(?:git grep|grep|rg) \S+)(?: |$)/;
/** In a plan's step, these look something up or tidy it. */
const SEARCHES_OR_FORMATS = /\b(?:grep|rg) | (?:fmt|format)(?: &&|$)/;
const DATA_FILE = /^\.\/\S*(?:\/|\.(?!(?:sh|py|rb|mjs)$)\w+)$/;
const NOT_A_CHECK =
  /(?:^|[\s:/_-])(?:watch(?:All)?|dev|start|serve|fix|write|deploy|publish|release|install|add|init|migrate|reset|seed)(?![\w=/-])/;
/** These choose tests, and say nothing of what the command does. */
const TEST_SELECTORS = / (?:-[kmt]|-run|--grep|--filter|--group|--extra) \S+| \S*(?:test|spec)\S*\.\w+| tests?\/\S*/g;
const NEEDS_A_SHELL = /[|;<>$…]|(?<!&)&(?!&)|(?:^| )\.\.\.|\{\w+\}|\[\w+\]/;

const SUCCESS =
  /\b(?:pass(?:es|ed|ing)?(?! (?:the|an?|its|--|`))|succeeds?|success(?:ful(?:ly)?)?|green|clean(?:ly)?|(?:exits?|returns?)(?: with)?(?: (?:exit )?(?:code|status))? (?:0|zero)(?! (?:match|result|line|hit))|pasan?|passam?|passent|réussit|erfolgreich|besteht|grün)(?!\p{L})|通过|成功|통과|проход/iu;
const NO_PROBLEMS =
  /\b(?:no|zero|0|without(?: any)?) (?:\w+ ){0,2}(?:errors?|failures?|failed|warnings?|issues|regressions)|\b(?:does|must|should) not fail/gi;
const OTHER_OUTCOME =
  /\b(?:fail\w*|non-?zero|exits? (?:with )?(?:code |status )?[1-9]|errors? out|rejects?|broken|invalid|if|unless|except|instead|or|no longer|not|never|falla|échoue)\b|n't\b|失败|失敗/i;

/** The command that a criterion names in backticks, where it plainly means that this command should succeed. */
export function commandOf(criterion: string, isStep = false): string | undefined {
  const commands: string[] = [];
  let allAreChecks = true;
  const prose = criterion
    .replace(BARE_COMMAND, '`$1$2`')
    .replace(/(`+)(.+?)\1(?: (?:from|in) `([\w.-][\w./-]*\/)`)?/g, (_all, _ticks, code: string, folder?: string) => {
      const command = code.trim().replace(/^\$ /, '');
      const kind = kindOf(command);
      if (!kind || (isStep && SEARCHES_OR_FORMATS.test(command))) return /^\d+$/.test(command) ? command : '`code`';
      allAreChecks &&= kind === 'check';
      commands.push(folder ? `cd ${folder} && ${command}` : command);
      return '§';
    });
  const rest = prose.replace(NO_PROBLEMS, 'success');
  if (commands.length === 0 || OTHER_OUTCOME.test(rest.replaceAll('success or', ''))) return undefined;
  // One command's `cd` would move the next.
  if (commands.slice(0, -1).some((command) => /\bcd /.test(command))) return undefined;
  const standsAlone = /^(?:run )?§(?:(?:,| and|, and) §)*\.?$/i.test(rest);
  const isHowToCheck =
    /(?:[:(—–]| -|\b(?:verif(?:y|ied)|check(?:ed)?) (?:with|by|via))\s*(?:run(?:ning)? )?§\)?\.?$/i.test(rest);
  const isAboutTheCommand =
    /\b(?:add(?:s|ed)?|document\w*|mention\w*|readme|remove[sd]?|lists?|shows?)\b[^.:]*:? §/i.test(rest);
  const isToRun = isStep && /^run (?:[\w-]+ ){0,4}\(?§/i.test(rest);
  const meant = SUCCESS.test(rest) || standsAlone || (allAreChecks && (isHowToCheck || isToRun));
  return meant && !isAboutTheCommand ? [...new Set(commands)].join(' && ') : undefined;
}

export const namesTests = (command: string): boolean =>
  !!planCommand(command)
    ?.map(({ words }) => withoutWrappers(words.map(textOf)))
    .some((argv) => kindOfProgram(argv) === 'test' || isNamedForTests(argv));

function isCheck(step: string): boolean {
  const argv = step.split(' ');
  return TASK.test(step) || (kindOfProgram(argv) !== 'other' && !rewritesFiles(argv));
}

function kindOf(command: string): 'check' | 'script' | undefined {
  const unquoted = command.replace(/'[^']*'|"[^"$]*"/g, 'text');
  if (NEEDS_A_SHELL.test(unquoted)) return undefined;
  const steps = unquoted
    .split(/\s*&&\s*/)
    .filter((step) => !/^cd \S+$/.test(step))
    .map((step) => withoutWrappers(step.replace(/^(?:\w+=\S* )*/, '').split(' ')).join(' '));
  if (steps.length === 0 || steps.some((step) => NOT_A_CHECK.test(step.replace(TEST_SELECTORS, ' ')))) return undefined;
  if (steps.every(isCheck)) return 'check';
  return steps.every((step) => isCheck(step) || (SCRIPT.test(step) && !DATA_FILE.test(step))) ? 'script' : undefined;
}
