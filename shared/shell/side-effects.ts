import { posix } from 'node:path';
import { wordSet } from '../text.ts';
import { programName } from './wrappers.ts';

/** What a check never does, since it runs again and again. */
const ACTIONS = wordSet('publish unpublish deploy undeploy redeploy release upload push destroy drop yank deprecate');
const CHECKING = /^(tests?|specs?|checks?|typecheck|lint|verify|validate|e2e|vet|clippy|nextest|analy[sz]e|bench)$/;
/** Beside these, "release" is a kind of build, as in `assembleRelease`. */
const BUILDING = /^(build|assemble|compile|bundle|package)$/;

/** Each of their operands is a task. For other programs, the words after `test` choose tests. */
const TAKES_SEVERAL_TASKS =
  /^(mvnw?|gradlew?|g?make|just|task|rake|sbt|ant|lein|ninja|turbo|nx|lerna|run-[sp]|npm-run-all2?|concurrently)$/;
const INTERPRETERS = /^(node|tsx|ts-node|bun|deno|(python|pypy)[\d.]*|ruby|perl|php|(ba|z|da)?sh)$/;
/** Options whose value names a package, a file or a kind of build, and no task. */
const NAMING_OPTIONS = wordSet(`
  -c --config --configuration --profile --mode --preset -P -p -pl --projects --project --package --bin --filter -F --scope
  -w --workspace workspace -C --prefix --dir --cwd --build -f --file -x --exclude-task --tests -B -S -o --output -scheme -configuration
  --features -tags
`);
/** After these, an interpreter is given code or tests, and no script. */
const NO_SCRIPT = /^(-[cep]|--eval|--print|--test)$/;
const ACTION_OPTION = /^--(publish|push|upload|deploy)$/;

/** `publishToMavenLocal`, `build:deploy` and `deploy-prod.sh` as their words. */
const partsOf = (name: string) =>
  name
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .split(/[^a-z\d]+/);

export const isNamedForChecking = (name: string): boolean => partsOf(name).some((part) => CHECKING.test(part));

/** `deploy:prod` deploys, and so does `test-and-deploy`. `test:deploy` tests the deployment. */
function isNamedForAction(name: string): boolean {
  return name.split(/[-_:]and[-_:]|And(?=[A-Z])|[,+; ]/).some((each) => {
    const parts = partsOf(each);
    const isBuild = parts.some((part) => BUILDING.test(part));
    const acts = parts.some((part) => ACTIONS.has(part) && !(part === 'release' && isBuild));
    return each === 'login' || (acts && !isNamedForChecking(each));
  });
}

/** The word by which a command says that it deploys, publishes or the like. Other files than its script are only read. */
export function actionNamedIn([first = '', ...args]: string[]): string | undefined {
  const program = programName(first);
  if (isNamedForAction(program)) return first;
  if (isNamedForChecking(program)) return undefined;
  let awaitsScript = INTERPRETERS.test(program);
  let hasSeveralTasks = TAKES_SEVERAL_TASKS.test(program);
  for (const [at, each] of args.entries()) {
    const word = each.replace(/^--targets?=/, '');
    if (awaitsScript && NO_SCRIPT.test(word)) return undefined;
    if (ACTION_OPTION.test(word) && program !== 'pipenv') return word;
    const isNamed =
      NAMING_OPTIONS.has(args[at - 1] ?? '') && !(program === 'make' && /^-[BSw]$/.test(args[at - 1] ?? ''));
    if (/^(-|\w+=)/.test(word) || isNamed) continue;
    const name = posix.basename(word);
    const isFile = /\/|\.\w{1,6}$/.test(word);
    if ((!isFile || awaitsScript) && isNamedForAction(name)) return word;
    hasSeveralTasks ||= TAKES_SEVERAL_TASKS.test(name);
    if (!hasSeveralTasks && (!isFile || awaitsScript) && isNamedForChecking(name)) return undefined;
    awaitsScript = word === 'run';
  }
  return undefined;
}
