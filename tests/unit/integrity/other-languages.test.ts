import { describe } from 'vitest';
import { editing, judges } from './project.ts';

describe('Ruby tests', () => {
  const SPEC = 'test/calc_spec.rb';
  const UNIT = 'test/calc_test.rb';
  const ADDS = "  it 'adds' do\n    total = calc.add(1, 2)\n    expect(total).to eq(3)\n  end\n";
  const spec = editing(SPEC);
  const unit = editing(UNIT);
  judges(
    {
      [SPEC]: `require 'calc'\nRSpec.describe Calc do\n  let(:calc) { Calc.new }\n${ADDS}  xit('waits') { expect(1).to eq(2) }\n  it 'prints' do\n    expect(calc.to_s).to eq(<<~TEXT)\n      a b\n    TEXT\n  end\nend\n`,
      [UNIT]:
        'class CalcTest < Minitest::Test\n  def limit\n    10\n  end\n\n  def test_limit\n    assert_equal 10, Calc.cap(limit)\n  end\nend\n',
    },
    'bundle exec rake',
    [
      ['a new example', spec(ADDS, `${ADDS}  it('zero') { expect(calc.add(0, 0)).to eq 0 }\n`)],
      [
        'a new context with its own values',
        spec(ADDS, `context 'b' do\n let(:calc) { B.new }\n it('b') { expect(calc).to be }\nend\n${ADDS}`),
      ],
      [
        'a new expectation',
        spec('    expect(total)', '    zero = calc.add(0, 0)\n    expect(zero).to be_zero\n    expect(total)'),
      ],
      ['what RuboCop does', spec(ADDS, '  it("adds") { total = calc.add 1, 2; expect(total).to eq 3 }\n')],
      ['an example that is no longer skipped', spec('xit', 'it')],
      [
        'a new test that needs a platform',
        unit(/end\n$/, "  def test_b\n    skip 'no fork' unless fork?\n    assert b\n  end\nend\n"),
      ],
      ['a changed expectation', spec('eq(3)', 'eq(0)'), 'test_changed'],
      ['a changed here-document', spec('a b', 'a  b'), 'test_changed'],
      ['another class under test', spec('describe Calc', 'describe Fake'), 'test_changed'],
      ['a second let', spec(ADDS, `  let(:calc) { Fake.new }\n${ADDS}`), 'test_changed'],
      [
        'a stub for every example',
        spec(ADDS, `  before { allow(calc).to receive(:add).and_return(3) }\n${ADDS}`),
        'test_changed',
      ],
      ['a helper with another last value', unit('    10\n', '    10\n    assert true\n'), 'test_changed'],
      ['a rescued failure', unit('(limit)\n', '(limit)\n  rescue Minitest::Assertion\n'), 'test_changed'],
      ['a test renamed out of the run', unit('test_limit', 'old_limit'), 'test_deleted'],
      ['xit', spec("it 'adds'", "xit 'adds'"), 'skip_added'],
      ['skip metadata', spec("'adds'", "'adds', skip: true"), 'skip_added'],
      ...[
        ['every test', 'Minitest::Test', 'skip_added'],
        ['a new base class', 'ForkTest < Minitest::Test'],
      ].map(([what, head, ...kinds]) => [
        `a helper that skips ${what}`,
        { 'test/test_helper.rb': `class ${head}\n  def before_setup\n    skip unless fork?\n  end\nend\n` },
        ...kinds,
      ]),
      ['a bare skip', unit('    assert_equal', '    skip\n    assert_equal'), 'skip_added'],
    ],
  );
});

describe('PHP tests', () => {
  const UNIT = 'tests/CalcTest.php';
  const PEST = 'tests/SumTest.php';
  const unit = editing(UNIT);
  judges(
    {
      [UNIT]: `<?php\nnamespace Tests;\nuse App\\Calc;\nclass CalcTest extends TestCase\n{\n  public function testAdds() { $total = add(1, 2); $this->assertSame(3, $total); }
  /**\n   * Keeps.\n   * @test\n   * @dataProvider provideValues\n   */\n  public function keeps($n) { self::assertSame($n, add($n, 0)); }
  public static function provideValues() { return [[1], [2]]; }\n}\n`,
      [PEST]: "<?php\nit('sums', function () { expect(sum([1]))->toBe(1); });\n",
    },
    'vendor/bin/phpunit',
    [
      ['a new test', unit(/}\n$/, '#[Test] public function zero(): void { $this->assertSame(0, add(0, 0)); }\n}\n')],
      [
        'a new assertion and a renamed variable',
        unit(
          '$total = add(1, 2); $this->assertSame(3, $total);',
          '$sum = add(1, 2); self::assertIsInt($sum); self::assertSame(3, $sum);',
        ),
      ],
      ['a new row', unit('[2]]', '[2], [3]]')],
      ['a reworded comment', unit('Keeps.', 'Keeps its value.')],
      ['a changed expectation', unit('(3,', '(0,'), 'test_changed'],
      ['a removed row', unit(', [2]]', ']'), 'test_changed'],
      [
        'an expected failure',
        unit('$total = add', '$this->expectException(Throwable::class); $total = add'),
        'test_changed',
      ],
      ['a changed Pest expectation', { [PEST]: ['toBe(1)', 'toBe(0)'] }, 'test_changed'],
      ['a removed test tag', unit('@test', 'test'), 'test_deleted'],
      ['a skipped test', unit('$total = add', '$this->markTestSkipped(); $total = add'), 'skip_added'],
      ['a skipped Pest test', { [PEST]: ['});', '})->skip();'] }, 'skip_added'],
    ],
  );
});

describe('C# tests', () => {
  const FILE = 'test/CalcTests.cs';
  const ADDS = '  [Fact]\n  public void Adds() { var total = Add(1, 2); Assert.Equal(3, total); }\n';
  const change = editing(FILE);
  judges(
    {
      [FILE]: `using Xunit;\nnamespace A {\npublic class CalcTests {\n${ADDS}  [Theory]\n  [InlineData(1)]\n  [InlineData(2)]\n  public void Keeps(int n) => Add(n, 0).Should().Be(n);\n  [Fact(Skip = "later")] public void Later() { }\n}\n}\n`,
    },
    'dotnet test',
    [
      [
        'a new test for one framework',
        change(ADDS, `${ADDS}#if NET8_0\n[Fact] public void Zero() { Assert.Equal(0, Add(0, 0)); }\n#endif\n`),
      ],
      ['a new assertion', change('Assert.Equal(3', 'total.Should().BePositive(); Assert.Equal(3')],
      ['a new row', change('[InlineData(2)]', '[InlineData(2)]\n[InlineData(3)]')],
      ['a namespace for the whole file', change(/namespace A \{(.*)\}\n$/s, 'namespace A;$1')],
      ['a test that is no longer skipped', change('(Skip = "later")', '')],
      ['a changed expectation', change('Equal(3', 'Equal(0'), 'test_changed'],
      ['a removed row', change('[InlineData(2)]', ''), 'test_changed'],
      ['a removed attribute', change('[Fact]', ''), 'test_deleted'],
      ['Skip', change('[Fact]', '[Fact(Skip = "flaky")]'), 'skip_added'],
      ['a skipped row', change('InlineData(2)', 'InlineData(2, Skip = "x")'), 'skip_added'],
      ['a test that is compiled out', change(ADDS, `#if NEVER\n${ADDS}#endif\n`), 'skip_added'],
    ],
  );
});

describe('Kotlin, Scala and Groovy tests', () => {
  const KOTLIN = 'src/test/kotlin/NameTest.kt';
  const SCALA = 'src/test/scala/CalcSuite.scala';
  const GROOVY = 'src/test/groovy/CalcSpec.groovy';
  const [kotlin, scala, groovy] = [KOTLIN, SCALA, GROOVY].map(editing);
  const gradle = editing('build.gradle');
  judges(
    {
      [KOTLIN]:
        'class NameTest {\n  @Test fun quotes() {\n    assertEquals("a ${wrap("// }")} b", name())\n  }\n}\nclass SumSpec : StringSpec({\n  "sums" {\n    sum(1) shouldBe 1\n  }\n})\n',
      [SCALA]:
        'class CalcSuite extends FunSuite {\n  test("adds") {\n    assertEquals(add(1, 2), 3)\n  }\n  "A calc" should "keep" in {\n    add(1, 0) shouldBe 1\n  }\n}\n',
      [GROOVY]:
        'class CalcSpec extends Specification {\n  def "adds"() {\n    expect:\n    add(a, 2) == b\n\n    where:\n    a | b\n    1 | 3\n  }\n}\n',
      'build.gradle': "dependencies {\n  testImplementation 'a:b:1'\n}\ntest {\n  useJUnitPlatform()\n}\n",
    },
    'gradle test',
    [
      [
        'a new Kotlin test after a template',
        kotlin('  }\n}\n', '  }\n  @Test fun more() {\n    assertTrue(true)\n  }\n}\n'),
      ],
      [
        'a new Kotest test and assertion',
        kotlin('shouldBe 1\n  }\n', 'shouldBe 1\n    sum(2) shouldBe 2\n  }\n  "b" {\n    sum(0) shouldBe 0\n  }\n'),
      ],
      ['a new Scala test and assertion', scala('3)\n  }\n', '3)\n    assert(true)\n  }\n  test("b") { assert(b) }\n')],
      ['a new Spock feature', groovy(/}\n$/, '  def "keeps"() {\n    expect:\n    add(1, 0) == 1\n  }\n}\n')],
      ['a new Spock row', groovy('1 | 3\n', '1 | 3\n    2 | 4\n')],
      ['a new Gradle dependency', gradle("'a:b:1'", "'a:b:2'")],
      ['a change after a template', kotlin('name()', 'other()'), 'test_changed'],
      ['a change inside a template', kotlin('// }', '// {'), 'test_changed'],
      ['a changed Kotest expectation', kotlin('shouldBe 1', 'shouldBe 0'), 'test_changed'],
      ['a changed Scala expectation', scala('shouldBe 1', 'shouldBe 0'), 'test_changed'],
      ['a changed Spock row', groovy('1 | 3', '1 | 0'), 'test_changed'],
      ['an ignored Scala test', scala('" in {', '" ignore {'), 'skip_added'],
      ['an ignored Spock feature', groovy('  def', '  @Ignore\n  def'), 'skip_added'],
      [
        'ignored Gradle failures',
        gradle('useJUnitPlatform()', 'useJUnitPlatform()\n  ignoreFailures = true'),
        'definition_changed',
      ],
    ],
  );
});

describe('tests that stand beside their source', () => {
  judges(
    {
      'src/CalcTest.php':
        '<?php class CalcTest extends TestCase { function testAdds() { $this->assertSame(3, add(1, 2)); } }',
      'src/SpeedTest.php': '<?php class SpeedTest { function testLine() { return 1; } }',
    },
    'vendor/bin/phpunit',
    [
      ['an edit to a class that is only named like a test', { 'src/SpeedTest.php': ['1', '2'] }],
      ['a changed expectation', { 'src/CalcTest.php': ['3', '0'] }, 'test_changed'],
      ['a deleted file', { 'src/CalcTest.php': null }, 'test_deleted'],
    ],
  );
});
