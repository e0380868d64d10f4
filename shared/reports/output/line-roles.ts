import { anyOf } from './any-of.ts';

/**
 * heading: names a failing test or file. cause: says what went wrong. detail and place: add to a cause.
 * aside: starts output that belongs to no failure, such as a passing test's log.
 */
export type Role = 'noise' | 'summary' | 'aside' | 'heading' | 'warning' | 'cause' | 'detail' | 'place' | 'other';

const NOISE = anyOf([
  /^npm (?:ERR!|error|warn|WARN|notice)(?! (?:Missing script|code E(?!LIFECYCLE)|network|enoent))/,
  /^(?:> \S+@\S+ |ELIFECYCLE|error Command failed|error: script "|info Visit |yarn run v|g?make(?:\[\d+\])?: (?:\*\*\* \[|Entering|Leaving))/,
  /^(?:at |❯ |File "|\S+ \().*(?:node_modules|site-packages|node:|\/rustc\/|\.cargo\/registry|<anonymous>\)$|\(index \d+\))/,
  /^at (?:java|jdk|sun|org\.(?:junit|testng|apache\.maven|gradle|opentest4j|assertj|hamcrest))\b/,
  /^\[ERROR\](?:$| (?:-> \[Help|\[Help|To see the full|Re-run Maven|For more information|Please refer|See |Failures:$|Errors:$|COMPILATION ERROR))/,
  /^\[ERROR\] (?:Failed to execute goal .*There are test failures|Tests run: .*Time elapsed)/,
  /^(?:error: (?:test failed, to rerun|could not compile|Test failed$)|For more information about|note: (?:run with|Some details))/,
  /^(?:FAIL|failures:|✖ failing tests:|stack backtrace:|[-+] (?:Expected|Received)(?: +[-+] \d+)?|\+ (?:expected - actual|actual - expected))$/,
  /^(?:[-=_⎯─━~^|. ]+|⎯+.*⎯|=+ [A-Za-z ]+ =+|name: '\w+'|error: '\d+ subtests? failed'|error properties: .*|[{}[\]],?)$/,
  /^(?:--- Expected|\+\+\+ Actual|@@ @@|FAILURES!|ERRORS!|There (?:was|were) \d+ (?:failure|error)s?:|Error Message:|Stack Trace:)$/,
  /^\[(?:[-=]{10}\] | +PASSED +\] | +FAILED +\] \d+ tests?, listed)/,
  /^(?:Errors while running CTest|The following tests FAILED:|Total Test time |Output from these tests are in: )/,
]);
const SUMMARY = anyOf([
  /^(?:Tests:? +\d|test result: FAILED|Summary \[|FAILED (?:\(|\|)|[#ℹ] fail [1-9]|\d+ fail(?:ing)?$|Found \d+ errors?|✖ \d+ problems?)/,
  /^(?:=+ )?\d+ (?:failed|errors?|passed).* in [\d.]+s/,
  /^(?:\[ERROR\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+$/,
  /^\d+ (?:tests? (?:completed|failed)|(?:examples?|specs?|runs|tests?), )/,
  /^(?:\d+ FAILED TESTS?$|\d+% tests passed, |Failed! +- Failed: |Test Run Failed\.$)/,
]);
const ASIDE = anyOf([
  /^(?:[✓✔↓﹣] |ok |PASS\b|\(pass\)|--- (?:PASS|SKIP)|=== (?:RUN|CONT|NAME) |std(?:out|err) \| |console\.\w+$|● Console$)/,
  /(?:\.\.\. (?:ok|ignored)| PASSED(?: +\[ *\d+%\])?)$/,
  /^-+ Captured /,
]);
const HEADING = anyOf([
  /^(?:FAIL(?:ED)?[ :\t]|ERROR: \w+ \(|--- FAIL|not ok |[×✕✖✗✘●] |\(fail\) |\d+\) |\[ +FAILED +\] )/,
  /^(?:_{3,} .+ _{3,}|---- .+ ----|[\w@./-]*\/[\w@.-]+\.[a-z]{1,6})$/,
  / FAILED(?: \(\w+\)| +\[ *\d+%\])?$|<<< (?:FAILURE|ERROR)!$| => \S+:\d+:\d+$/,
  /^\d+\/\d+ Test +#\d+: .*\*\*\*|^Failed (?:\S+\.\S+|\S.* \[(?:< )?\d[\d a-z]*\])$/,
]);
const WARNING = /^(?:\S+ +)?(?:\[WARN(?:ING)?\]|warning\b|\w*Warning:)/;
const CAUSE = anyOf([
  /^(?:E {2,}|\[(?:ERROR|error)\] |e: |npm |panic: |thread '.*panicked at|assertion\b|Failure\/Error:|Failed asserting that |expect\(.*\)\.)/,
  /^(?:Uncaught |Caused by: )?[\w.$]*(?:Error|Exception|Failure)\b(?: \[\w+\])?(?::|$| at )/,
  /^(?:\S+ +)?(?:fatal|FATAL|error|ERROR)(?:\[\w+\]| TS\d+)?[: ]/,
  /^[\w@./\\-]+\.\w+(?::\d+(?::\d+)?:? |\(\d+,\d+\): )(?!in \S+$)(?!\w*(?:Error|Exception)$)/,
  /command not found|: not found$|Segmentation fault|does not meet .*threshold|threshold .*not met|Required test coverage/,
]);
const PLACE =
  /^(?:at |❯ |--> |File "|location: |test at |# \.\/)\S*.*(?::\d+|(?:, |:)line \d+)|^[\w./-]+:\d+:(?: in)? \w+$|^\S+\.php:\d+$/;
const DETAIL =
  /^(?:[-+>] |(?:[Ee]xpected|[Rr]eceived|[Aa]ctual|left|right|got|want|but|Error Trace)\b.{0,20}:|\|.*\^ \w|(?:= )?help:)/;

const ROLES: [Role, RegExp][] = [
  ['noise', NOISE],
  ['summary', SUMMARY],
  ['aside', ASIDE],
  ['heading', HEADING],
  ['warning', WARNING],
  ['cause', CAUSE],
  ['place', PLACE],
  ['detail', DETAIL],
];

export const roleOf = (line: string): Role => ROLES.find(([, pattern]) => pattern.test(line))?.[0] ?? 'other';
