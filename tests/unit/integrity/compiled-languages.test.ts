import { describe } from 'vitest';
import { editing, judges } from './project.ts';

describe('Go tests', () => {
  const ADD = 'func TestAdd(t *testing.T) {\n\tif got := Add(1, 2); got != 3 {\n\t\tt.Errorf("got %d", got)\n\t}\n}\n';
  const SUITE = `package calc\n\nimport "testing"\n\n${ADD}
func TestTable(t *testing.T) {
	rows := []struct{ in, want int }{{1, 1}, {2, 2}}
	for _, row := range rows {
		t.Run("row", func(t *testing.T) { check(t, Add(row.in, 0), row.want) })
	}
}

func check(t *testing.T, got, want int) {
	if got != want { t.Fatal(got) }
}

func ExampleAdd() {
	fmt.Println(Add(1, 1))
	// Output:
	// 2
}
`;
  const change = editing('calc_test.go');
  judges({ 'calc_test.go': SUITE, 'calc.go': '', 'testdata/a.golden': 'a' }, 'go test ./...', [
    [
      'a new test and helper',
      change(ADD, `func zero() int { return 0 }\n\nfunc TestZero(t *testing.T) {\n\tcheck(t, zero(), 0)\n}\n\n${ADD}`),
    ],
    [
      'a new row, laid out by gofmt',
      change('{{1, 1}, {2, 2}}', '{\n\t\t{1, 1},\n\t\t{2, 2}, // two\n\t\t{3, 3},\n\t}'),
    ],
    ['a new assertion', change('got)\n\t}\n', 'got)\n\t}\n\tif got := Add(0, 0); got != 0 {\n\t\tt.Error(got)\n\t}\n')],
    ['new imports', change('import "testing"', 'import (\n\t"fmt"\n\t"testing"\n)')],
    ['a renamed file', { 'calc_test.go': null, 'add_test.go': SUITE }],
    [
      'a new file with a build tag',
      { 'db_test.go': '//go:build db\n\npackage calc\n\nfunc TestDB(t *testing.T) {}\n' },
    ],
    ['a changed expectation', change('!= 3', '!= 0'), 'test_changed'],
    ['a changed row', change('{2, 2}', '{2, 0}'), 'test_changed'],
    ['a failure made into a log line', change('t.Fatal', 't.Log'), 'test_changed'],
    ['changed example output', change('// 2', '// 0'), 'test_changed'],
    ['a changed golden file', { 'testdata/a.golden': 'b' }, 'test_changed'],
    ['a test renamed out of the run', change('TestAdd', 'testAdd'), 'test_deleted'],
    ['a skip', change('\tif got :=', '\tt.Skip("flaky")\n\tif got :='), 'skip_added'],
    ['a build tag', change(/^/, '//go:build ignore\n\n'), 'skip_added'],
    ['a name for another platform', { 'calc_test.go': null, 'calc_plan9_test.go': SUITE }, 'skip_added'],
    ['an init that exits', { 'a_test.go': 'package calc\nfunc init() { os.Exit(0) }\n' }, 'skip_added'],
    [
      'a new TestMain',
      { 'main_test.go': 'package calc\nfunc TestMain(m *testing.M) { m.Run() }\n' },
      'definition_added',
    ],
  ]);
});

describe('Rust tests', () => {
  const ADDS = '    #[test]\n    fn adds() {\n        assert_eq!(add(1, 2), 3);\n    }\n';
  const TESTS = `#[cfg(test)]\nmod tests {\n    use super::*;\n    fn one() -> i32 { match 0 { 0 => run(|| 1), _ => 1 } }\n${ADDS}    #[tokio::test]\n    async fn keeps() { assert_eq!(add(one(), 0), 1); }\n}\n`;
  const SOURCE = `/// Adds.\n/// \`\`\`\n/// assert_eq!(calc::add(2, 2), 4);\n/// \`\`\`\npub fn add(a: i32, b: i32) -> i32 { a - b }\n`;
  const change = editing('src/lib.rs');
  judges(
    { 'src/lib.rs': SOURCE + TESTS, 'src/plain.rs': 'fn a() {}', 'Cargo.toml': '[package]\nname = "calc"\n' },
    'cargo test',
    [
      [
        'a fix in the same file',
        change(
          'a - b }',
          `let Some(_) = Some('}') else { return 0 }; let _ = r#"}"{"#; /* { /* } */ */ a + b }\n#[cfg(unix)]\nfn f<'a>(x: &'a str) {}`,
        ),
      ],
      ['a new test', change(ADDS, `${ADDS}#[test]\nfn zero() { assert_eq!(add(0, 0), 0); }\n`)],
      ['first tests in a source file', { 'src/plain.rs': `fn a() {}\n${TESTS}` }],
      ['a new doc test below one that is never closed', change('/// Adds.', '/// ```\n/// a();\nfn a() {}\n/// Adds.')],
      ['a deleted source file without tests', { 'src/plain.rs': null }],
      ['what rustfmt does', change('(add(1, 2), 3)', '(\n add(1, 2),\n 3,\n)')],
      ['the braces that rustfmt adds', change('0 => run(|| 1), _ => 1', '0 => {\n run(|| { 1 })\n }\n _ => 1,')],
      [
        'tests moved to their own file',
        { ...change(TESTS, '#[cfg(test)]\nmod tests;\n'), 'src/tests.rs': TESTS.split('\n').slice(2, -2).join('\n') },
      ],
      [
        'a new dependency and test target',
        { 'Cargo.toml': [/$/, '[dependencies]\nserde = "1"\n[[test]]\nname = "more"\n'] },
      ],
      ['a changed expectation', change('2), 3', '2), -1'), 'test_changed'],
      ['should_panic', change('#[test]', '#[test]\n#[should_panic]'), 'test_changed'],
      [
        'a stand-in for the code under test',
        change('use super::*;', 'fn add(a: i32, b: i32) -> i32 { a + b }'),
        'test_changed',
      ],
      ['a changed doc test', change('2), 4', '2), 0'), 'test_changed'],
      ['a removed test attribute', change('#[test]', ''), 'test_deleted'],
      ['a removed test module', change(TESTS, ''), 'test_deleted'],
      ['ignore', change('#[test]', '#[test]\n#[ignore = "slow"]'), 'skip_added'],
      ['a module that is configured out', change('cfg(test)', 'cfg(all(test, feature = "never"))'), 'skip_added'],
      ['tests turned off in the manifest', { 'Cargo.toml': [/$/, '[lib]\ntest = false\n'] }, 'definition_changed'],
      ['a new runner', { '.cargo/config.toml': '[target.x]\nrunner = "true"' }, 'definition_added'],
    ],
  );
});

describe('JVM tests', () => {
  const JAVA = 'src/test/java/CalcTest.java';
  const KOTLIN = 'src/test/kotlin/SumTest.kt';
  const ADDS = '  @Test\n  void adds() {\n    assertEquals(3, calc.add(1, 2));\n  }\n';
  const SUITE = `import org.junit.jupiter.api.*;\n\nclass CalcTest {\n  private final Calc calc = new Calc();\n${ADDS}  @ParameterizedTest\n  @ValueSource(ints = {1, 2})\n  void keeps(int n) { assertEquals(n, calc.add(n, 0)); }\n}\n`;
  const java = editing(JAVA);
  const kotlin = editing(KOTLIN);
  const pom = editing('pom.xml');
  const gradle = editing('build.gradle.kts');
  judges(
    {
      [JAVA]: SUITE,
      [KOTLIN]:
        'import kotlin.test.*\n\nclass SumTest {\n  private val base = 1\n\n  @Test\n  fun `adds one`() {\n    val total = sum(base, 1)\n    assertEquals(2, total)\n  }\n}\n',
      'pom.xml':
        '<project><properties></properties><dependencies></dependencies><build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3</version></plugin></plugins></build></project>',
      'build.gradle.kts':
        'dependencies {\n  testImplementation("a:b:1")\n}\nversion = "1"\ntasks.test {\n  useJUnitPlatform()\n}\nval jvmTest by getting {\n  dependencies {\n    api(libs.a)\n  }\n}\n',
    },
    'mvn test',
    [
      [
        'a new test and helper',
        java(ADDS, `  private int zero() { return 0; }\n  @Test void zeroes() { assertEquals(0, zero()); }\n${ADDS}`),
      ],
      ['a new value', java('{1, 2}', '{1, 2, 3}')],
      [
        'a renamed class',
        { [JAVA]: null, 'src/test/java/a/AddTest.java': `package a;\n${SUITE.replace('CalcTest', 'AddTest')}` },
      ],
      ['a new Kotlin test', kotlin('  @Test', '  @Test fun zero() = assertEquals(0, sum(0, 0))\n\n  @Test')],
      ['wrapped Kotlin', kotlin('(base, 1)', '(\n base,\n 1,\n )')],
      ['a new Maven dependency', pom('<dependencies>', '<dependencies><dependency><scope>test</scope></dependency>')],
      ['a new Gradle dependency and version', gradle('1")\n}\nversion = "1"', '2")\n}\nversion = "2"')],
      ['a source set’s own dependency', gradle('api(libs.a)', 'implementation(libs.b)')],
      [
        'a task turned off among dependencies',
        gradle('api(libs.a)', 'tasks.test { enabled = false }'),
        'definition_changed',
      ],
      ['a source set’s tests left out', gradle('getting {', 'getting {\n  kotlin.exclude("*")'), 'definition_changed'],
      ['a changed expectation', java('(3,', '(0,'), 'test_changed'],
      ['a changed field', java('new Calc()', 'new FakeCalc()'), 'test_changed'],
      ['a changed Kotlin constant', kotlin('base = 1', 'base = 0'), 'test_changed'],
      ['a removed annotation', java('@Test', ''), 'test_deleted'],
      [
        'a class renamed out of the run',
        { [JAVA]: null, 'src/test/java/Calcs.java': SUITE.replace('CalcTest', 'Calcs') },
        'test_deleted',
      ],
      ['a disabled test', java('@Test', '@Disabled("x") @Test'), 'skip_added'],
      ['a disabled class', java('class', '@Disabled\nclass'), 'skip_added'],
      ['a false assumption', java('assertEquals(3', 'assumeTrue(false);\nassertEquals(3'), 'skip_added'],
      ['an ignored Kotlin test', kotlin('@Test', '@Ignore\n  @Test'), 'skip_added'],
      ['skipTests', pom('<properties>', '<properties><skipTests>true</skipTests>'), 'definition_changed'],
      [
        'Surefire exclusions',
        pom('</version>', '</version><configuration><excludes>a</excludes></configuration>'),
        'definition_changed',
      ],
      [
        'ignored Gradle failures',
        gradle('useJUnitPlatform()', 'useJUnitPlatform()\n  ignoreFailures = true'),
        'definition_changed',
      ],
    ],
  );
});
