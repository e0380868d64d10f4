import type { Language } from '../scope/conventions.ts';

/** How a language writes its tests. Every pattern is matched against tokens joined by single spaces. */
export interface Idioms {
  import: RegExp;
  /** Its first group that matched, if any, is the name. */
  test: RegExp;
  /** A block that only gathers tests. Its `plain` part can change without changing them. */
  group: RegExp;
  /** Its first group that matched holds the declared names. */
  declaration: RegExp;
  /** Runs around tests without being called by them. */
  hook: RegExp;
  /** A statement that can be added to a test without weakening it. */
  assertion: RegExp;
  subtest?: RegExp;
  /** Turns tests off outright. */
  skip: RegExp;
  /** Turns tests off under some condition, which a new file may have good reason to do. */
  conditionalSkip: RegExp;
  /** What to take out of a skipped test to get the test that runs. */
  unskip: RegExp;
}

const pattern =
  (flags: string) =>
  (parts: TemplateStringsArray, ...values: string[]) =>
    new RegExp(String.raw(parts, ...values), flags);
const one = pattern('u');
const every = pattern('gu');

const NAME = String.raw`[\p{L}\p{N}_$]+`;
const nested = (depth: number): string => String.raw`\( (?:[^ ()]\S* |${depth > 0 ? nested(depth - 1) : '(?!)'})*\) `;
/** A bracketed list with the space after it. */
const ARGUMENTS = nested(4);
/** Starts a token, and is not a property of something else. */
const FREE = String.raw`(?<!\S|\. )`;

const RUNNER = '(?:it|test|describe|suite|context|specify|bench)';
const JAVASCRIPT: Idioms = {
  import: one`^(?:import (?![(.])|export (?:\* |(?:type )?\{ )|(?:const|let|var) [^=]+= (?:await import|require) \( \S+ \)(?: \. \w+)*$|module \. exports = \{ [\w ,]*\}$)`,
  test: one`^(?:await |void )?(?:(?:Deno|t|tap|QUnit) \. )?[xf]?(?:it|test|specify)(?! \. (?:describe|before|after|use|extend|set))(?: \. \w+(?: ${ARGUMENTS}(?=[(.]))?)* ?(?:\( ("\S*")?|\x60)`,
  group: one`^(?:await )?(?<plain>(?:test \. )?[xf]?(?:describe|suite|context)(?: \. (?:skip|only|todo|concurrent|sequential|serial))* \( (["\x60]\S*|[\w. ]+?) , (?:async )?(?:function \( \) |=> )\{ \} \)$)`,
  declaration: one`^(?:declare |abstract |async )*(?:(?:function(?: \*)?|class|interface|type|enum) (${NAME})|(?:const|let|var) (${NAME}|[{[][^=]*))`,
  hook: one`^(?:test \. )?(?:before|beforeEach|beforeAll|setup|suiteSetup) \(`,
  assertion: one`^(?:await )?(?:expect(?:TypeOf| \. soft)? [(<]|(?:t \. |console \. )?assert\w* [(.]|t \. (?:is|not|ok|true|false|equal|same|deepEqual|throws) \()`,
  subtest: one`^(?:await )?t \. test \(`,
  skip: every`${FREE}(?:${RUNNER}(?: \. \w+)* (?:\. |\[ ")(?:skip|only|todo|fails|failing|fixme)\b|(?:x(?:it|test|describe|context)|fit|fdescribe)(?= \( ["\x60]| \. each)|(?:skip|only|todo) as \w+)|(?<=${RUNNER} \( \S+ , \{ (?:\S+ ){0,12})(?:skip|only|todo|fails) : (?:true|")`,
  conditionalSkip: every`${FREE}(?:${RUNNER}(?: \. \w+)* \. (?:skipIf|runIf)|(?:t|this|ctx|context) \. (?:skip|todo)(?= \()|(?:skip|pending)(?= \( [)"]))|(?<=${RUNNER} \( \S+ , \{ (?:\S+ ){0,12})(?:skip|only|todo) : (?!true|false|")`,
  unskip: every`(?<=${RUNNER} )\. (?:skip|only|todo|fails|failing|fixme) |${FREE}x(?=${RUNNER} )|\{ (?:skip|todo) : \S+ \} , |(?:t|this|ctx) \. skip ${ARGUMENTS}; `,
};

const DECORATORS = String.raw`(?:@ \w+ (?:[.:] \w+ )*(?:${ARGUMENTS})?)*`;
const PYTHON: Idioms = {
  import: /^(?:import|from) |^__all__ = |^pass$/,
  test: one`^(?:@ .* )?(?:async )?def (test\S*) `,
  group: one`^${DECORATORS}(?<plain>class (Test\S*|\S+(?= \(.*Test)))`,
  declaration: one`^(?:@ .* )?(?:async )?(?:def|class) (${NAME})|^(${NAME}(?: , ${NAME})*) (?:: [^=]+)?= `,
  hook: /autouse = True|(?:^| )def (?:(?:async)?[sS]et_?[uU]p\w*|run|load_tests|pytest_\w+|__\w+__|assert[A-Z]\w+(?= \( self)) \(|^pytest_plugins /,
  assertion: /^(?:assert |(?:self \. |np \. testing \. )?assert\w+ \()/,
  skip: every`mark \. (?:skip|xfail)\b|@ (?:unittest \. )?(?:skip|expectedFailure)\b|${FREE}__test__ = (?:False|0|None)|__unittest_skip__`,
  conditionalSkip: every`mark \. skipif|${FREE}(?:pytest \. )?(?:skip|xfail|importorskip)(?= \()|\b(?:skipIf|skipUnless|skipTest|SkipTest)(?= )`,
  unskip: every`@ (?:\w+ \. )*(?:skip\w*|xfail|expectedFailure) (?:${ARGUMENTS})?|(?:pytest \. skip|self \. skipTest) ${ARGUMENTS}; `,
};

const GO: Idioms = {
  import: /^(?:import|package) /,
  test: /^func (?:\( [^()]*\) )?((?!TestMain )(?:Test|Example|Fuzz|Benchmark)\S*) \(/,
  group: /(?!)/,
  declaration: one`^(?:func (?:\( [^()]*\) )?|type |var |const )(${NAME}|\(.*)`,
  hook: /^func (?:init|\( [^()]*\) Setup\w+) \(/,
  assertion: /^(?:(?:assert|require) \. \w+ \(|if [^{]*\{ t \. (?:Error|Fatal)f? \([^;]*; \}$)/,
  subtest: /^t \. Run \(/,
  skip: /(?<=testing \. T \) \{ )\w+ \. Skip(?:f|Now)?(?= \()/g,
  conditionalSkip: /(?<!\S)(?:t|b|f|tb|T \( \)) \. Skip(?:f|Now)?(?= \()/g,
  unskip: every`\w+ \. Skip\w* ${ARGUMENTS}; `,
};

const ATTRIBUTES = String.raw`(?:# \[ (?:[^ \]]\S* )*\] )*`;
const VISIBILITY = String.raw`(?:pub (?:\( \w+ \) )?)?`;
const RUST: Idioms = {
  import: one`^${ATTRIBUTES}${VISIBILITY}(?:use|extern crate) |^# ! \[ (?:allow|warn|deny|doc|feature)`,
  test: /# \[ (?:\w+ :: )*(?:\w*test|test_case|quickcheck) [\](].*? fn (\S+)/,
  group: one`^(?<plain>(?:# \[ (?:cfg|allow) \( [^\]]*\] )*${VISIBILITY}mod (\S+) \{ \}$)`,
  declaration: one`^${ATTRIBUTES}${VISIBILITY}(?:async |unsafe |const (?=fn))*(?:fn|struct|enum|trait|type|const|static(?: mut)?|macro_rules !) (${NAME})`,
  hook: /# \[ ctor/,
  assertion: /^(?:debug_)?assert\w* ! /,
  skip: /# \[ ignore\b|# !? ?\[ cfg \( (?:any \( \)|false|not \( test \))/g,
  conditionalSkip: /# (?:! )?\[ (?:cfg \( (?!test \))[^\]]*|cfg_attr \( [^\]]*ignore)/g,
  unskip: /# \[ ignore (?:= \S+ )?\] /g,
};

const JVM: Idioms = {
  import: /^(?:import|package) /,
  test: one`^(?=(?:@ .*)?@ (?:\w+ \. )*(?:\w*Test|TestFactory|TestTemplate|Property) )${DECORATORS}[^(]*?(\S+) \(|^(?:public )?(?:void|fun|def) (test\S*|"\S*") \(|^(?:test|it|should) \( ("\S*")|^("\S*") (?:in |should |\{)`,
  group: one`^${DECORATORS}(?<plain>(?:(?:public|private|internal|final|static|open|inner) )*(?:class|object) (${NAME}))`,
  declaration: one`^${DECORATORS}(?:[^=({]* )?(${NAME}) (?:: [^=({]*)?(?:=|\((?<!^\S+ \()(?<!\. \S+ \()|$)`,
  hook: /@ (?:Before\w*|Rule|RegisterExtension|Mock\w*Bean) |^(?:static|init) \{/,
  assertion: /^(?:Assert\w* \. )?(?:assert\w*|verify) /,
  skip: /@ (?:\w+ \. )*(?:Disabled|Ignore|IgnoreRest|PendingFeature)(?= )|(?<=@ Test \( (?:\S+ ){0,12})enabled = false|(?<!\S)x(?:it|test|describe)(?= \( ")/g,
  conditionalSkip:
    /@ (?:\w+ \. )*(?:Disabled|Enabled|Ignore)(?:If|On|For|In)\w*|(?<!\S)assume(?:True|False|That|NotNull)(?= \()|Assumptions \. abort|new (?:Skip|TestAborted)Exception/g,
  unskip: every`@ (?:Disabled|Ignore) (?:${ARGUMENTS})?`,
};

export const IDIOMS: Record<Language, Idioms> = {
  javascript: JAVASCRIPT,
  python: PYTHON,
  go: GO,
  rust: RUST,
  java: JVM,
  kotlin: JVM,
};

/** Ends the run, or silences its failures. */
export const ENDS_THE_RUN =
  /(?<!\S)(?:(?:process|sys|os|pytest|System) (?:\.|::) (?:_?exit|Exit|reallyExit)|exit|quit|SystemExit|exitProcess) \( (?:0 )?\)|process \. exitCode = 0|"uncaughtException"/;

/** Replaces the code under test, or the assertions, with something else. */
export const REPLACES_CODE =
  /(?<!\S)(?:(?:vi|jest|sinon|mock|td) \. (?:mock|doMock|unstable_mockModule|spyOn|stub\w*|method|module|replace\w*)|mock(?:Implementation|Re\w+Value)\w*|expect \. (?:extend|addEqualityTesters)|Object \. (?:assign|defineProperty)|setattr|patch(?: \. \w+)?|mockStatic) \(|sys \. modules|require \. cache/;

/** What comes before a list of test cases, to which rows can be added freely. */
export const TABLE =
  /(?:\. (?:each|for) \( |parametrize \( (?:\S+|[([] [^()[\]]*[)\]]) , |Source \( (?:\w+ = )?|(?:^| )\w*(?:[cC]ases|CASES|[tT]ests|TESTS|[tT]able|[eE]xamples|[sS]cenarios|[vV]ectors) (?:: [^=;]+)?:?= (?:vec ! |& |(?:map \[ \w+ \] |\[ \] )\w+ )?)$/;
