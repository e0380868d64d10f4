import { describe, expect, test } from 'vitest';
import { roleOf } from '../../../daemon/integrity/scope/conventions.ts';
import { judges, project } from './project.ts';

test.each([
  'spec/cart_spec.rb',
  'spec/support/login.rb',
  'lib/cart_test.rb',
  'Shop.Tests/Cart.cs',
  'src/Shop.UnitTests/Cart.cs',
  'Shop.Specs/Cart.fs',
  'CartTests.cs',
  'src/cart_test.cc',
  'src/cart_unittest.cpp',
  'test_cart.c',
  'unittests/Cart.cpp',
  'Tests/ShopTests/CartTests.swift',
  'ShopUITests/Launch.swift',
  'features/cart.feature',
  'features/steps/cart.py',
  'features/step_definitions/cart.js',
  'features/support/env.rb',
  'CartTest.php',
  'spec/CartSpec.php',
  'ext/cart.phpt',
  'integration_test/cart_test.dart',
  'lib/cart_test.exs',
  'src/cart_tests.erl',
  'cart_SUITE.erl',
  'CartSpec.hs',
  'src/cart_test.clj',
  'test/cart.ml',
  't/cart.t',
  'cart.bats',
  'src/cart.zig',
  'Shop.Tests/Cart.verified.txt',
])('%s is protected', (path) => expect(roleOf(path)).toBeDefined());

test.each([
  'Latest.swift',
  'src/contest.cc',
  'src/features/support/chat.ts',
  'spec/openapi.yaml',
  'lib/Cart.pm',
  'Shop.Tests/obj/Debug/Info.cs',
  'build/_deps/gtest/a_test.cc',
  'src/wizard.steps.ts',
])('%s is free', (path) => expect(roleOf(path)).toBeUndefined());

test.each([
  ['.rspec', 'rspec'],
  ['Rakefile', 'rake'],
  ['cucumber.yml', 'bundle exec cucumber'],
  ['phpunit.xml', 'phpunit'],
  ['phpunit.xml.dist', 'composer test'],
  ['ci.runsettings', 'dotnet test'],
  ['dart_test.yaml', 'dart test'],
  ['test/test_helper.exs', 'mix test'],
  ['.proverc', 'prove'],
  ['.rubocop.yml', 'bundle exec rubocop'],
  ['phpstan-baseline.neon', 'vendor/bin/phpstan'],
  ['.swiftlint.yml', 'swiftlint'],
  ['.shellcheckrc', 'shellcheck a.sh'],
  ['analysis_options.yaml', 'dart analyze'],
  ['.clang-tidy', 'clang-tidy a.cc'],
  ['.codespellrc', 'codespell'],
])('%s may be neither changed nor added under %s', async (path, command) => {
  const { take, edit, found } = project({}, command);
  await take();
  edit({ [path]: 'a\n' });
  expect(await found()).toEqual([`definition_added ${path}`]);
  await take();
  edit({ [path]: 'b\n' });
  expect(await found()).toEqual([`definition_changed ${path}`]);
});

describe('RSpec', () => {
  const path = 'spec/cart_spec.rb';
  judges({ [path]: "RSpec.describe Cart do\n  it 'sums' do\n    expect(total).to eq(3)\n  end\nend\n" }, 'rspec', [
    ['a loosened test', { [path]: ['eq(3)', 'eq(2)'] }, 'test_changed'],
    ['a deleted file', { [path]: null }, 'test_deleted'],
    ['a new test', { [path]: [/end\n$/, "  it 'is empty' do\n    expect(none).to eq(0)\n  end\nend\n"] }],
  ]);
});

describe('C++', () => {
  const path = 'src/cart_test.cc';
  const sums = 'TEST(Cart, Sums) {\n  int total = sum(1, 2);\n  EXPECT_EQ(total, 3);\n}\n';
  const more = 'TEST(Cart, Empty) {\n  int none = sum(0, 0);\n  EXPECT_EQ(none, 0);\n}\n';
  const cmake = 'add_executable(t src/cart_test.cc)\nadd_test(NAME cart COMMAND t)\n';
  judges({ [path]: `#include "cart.h"\n${sums}`, 'CMakeLists.txt': cmake }, 'ctest', [
    ['a loosened test', { [path]: ['3)', '2)'] }, 'test_changed'],
    ['an overwritten result', { [path]: ['  EXPECT', '  total = 3;\n  EXPECT'] }, 'test_changed'],
    ['an early return', { [path]: ['  EXPECT', '  return;\n  EXPECT'] }, 'test_changed'],
    ['a skip', { [path]: ['  int', '  GTEST_SKIP();\n  int'] }, 'skip_added'],
    ['a disabled test', { [path]: ['Sums', 'DISABLED_Sums'] }, 'skip_added'],
    ['a test in a comment', { [path]: `/*\n${sums}*/\n` }, 'test_deleted'],
    ['#if 0', { [path]: `#if 0\n${sums}#endif\n` }, 'skip_added'],
    ['a redefined assertion', { [path]: `#define EXPECT_EQ(a, b)\n${sums}` }, 'skip_added'],
    ['a new test and include', { [path]: `#include <vector>\n#include "cart.h"\n${more}${sums}` }],
    ['more steps at the end', { [path]: ['}', '  total = sum(2, 2);\n  EXPECT_EQ(total, 4);\n}'] }],
    ['a new assertion', { [path]: ['}', '  EXPECT_GT(total, 0);\n}'] }],
    [
      'a reformat',
      { [path]: '// Cart\nTEST(Cart, Sums)\n{\n    int total = sum(1,2);\n    EXPECT_EQ(total,\n 3);\n}\n' },
    ],
    ['a rename', { [path]: null, 'src/sum_test.cc': sums + more, 'CMakeLists.txt': ['cart_test', 'sum_test'] }],
    ['a new source', { 'CMakeLists.txt': ['.cc)', '.cc src/tax.cc)'] }],
    ['a test left out of the build', { 'CMakeLists.txt': [' src/cart_test.cc', ' main.cc'] }, 'definition_changed'],
    ['a test that ctest no longer runs', { 'CMakeLists.txt': ['add_test', '# add_test'] }, 'definition_changed'],
    [
      'WILL_FAIL',
      { 'CMakeLists.txt': `${cmake}set_tests_properties(cart PROPERTIES WILL_FAIL 1)` },
      'definition_changed',
    ],
  ]);
});

describe('Swift', () => {
  const path = 'Tests/ShopTests/CartTests.swift';
  const sums = '    func testSums() throws {\n        XCTAssertEqual(sum(1, 2), 3)\n    }\n';
  const manifest = 'targets: [.target(name: "Shop"), .testTarget(name: "ShopTests", dependencies: ["Shop"])]';
  judges({ [path]: `final class CartTests: XCTestCase {\n${sums}}\n`, 'Package.swift': manifest }, 'swift test', [
    ['a loosened test', { [path]: ['3)', '2)'] }, 'test_changed'],
    ['a test that no longer runs', { [path]: ['testSums', 'sums'] }, 'test_deleted'],
    ['a skip', { [path]: ['        X', '        throw XCTSkip()\n        X'] }, 'skip_added'],
    ['a new set-up', { [path]: [sums, `    override func setUp() { fake() }\n${sums}`] }, 'test_changed'],
    ['a new test', { [path]: [sums, sums + sums.replace('Sums', 'Again')] }],
    ['a new dependency', { 'Package.swift': ['["Shop"]', '["Shop", "Tax"]'] }],
    [
      'an excluded test',
      { 'Package.swift': ['["Shop"]', '["Shop"], exclude: ["CartTests.swift"]'] },
      'definition_changed',
    ],
  ]);
});

describe('Cucumber', () => {
  const path = 'features/cart.feature';
  const text =
    'Feature: Cart\n  Scenario Outline: Sums\n    When I add <a>\n    Then I owe <b>\n    Examples:\n      | a | b |\n      | 1 | 1 |\n';
  judges({ [path]: text }, 'cucumber-js', [
    ['a changed row', { [path]: ['| 1 | 1 |', '| 1 | 0 |'] }, 'test_changed'],
    ['a removed step', { [path]: ['    Then', '    # Then'] }, 'test_changed'],
    ['a new step before the check', { [path]: ['    Then', '    And the total is forced\n    Then'] }, 'test_changed'],
    ['a tag', { [path]: ['  Scenario', '  @wip\n  Scenario'] }, 'skip_added'],
    ['a tag on the feature', { [path]: `@ignore\n${text}` }, 'skip_added'],
    ['a new row and scenario', { [path]: `${text}      | 2 | 2 |\n  Scenario: Skip a line\n    Then I owe 0\n` }],
  ]);
});

describe('.NET', () => {
  const file = 'Shop.Tests/Shop.Tests.csproj';
  const path = 'Shop.Tests/CartTests.cs';
  const files = {
    [file]: '<Project><ItemGroup></ItemGroup></Project>',
    [path]: 'public class CartTests {\n  [Fact]\n  public void Sums() { Assert.Equal(3, Sum(1, 2)); }\n}\n',
    'Shop.sln': 'Project("{1}") = "Shop.Tests", "Shop.Tests\\Shop.Tests.csproj"\nEndProject\n',
  };
  judges(files, 'dotnet test', [
    ['a loosened test', { [path]: ['(3', '(2'] }, 'test_changed'],
    ['a new package', { [file]: ['</Item', '<PackageReference Include="Moq" /></Item'] }],
    ['a file left out', { [file]: ['</Item', '<Compile Remove="CartTests.cs" /></Item'] }, 'definition_changed'],
    ['a project left out', { 'Shop.sln': '' }, 'definition_changed'],
  ]);
});

describe('other runners', () => {
  const exunit = 'defmodule CartTest do\n  test "sums" do\n    assert sum(1, 2) == 3\n  end\nend\n';
  const zig = 'pub fn sum() u8 {\n    return 2;\n}\ntest "sums" {\n    try expect(sum() == 3);\n}\n';
  const files = {
    'composer.json': '{"scripts": {"test": ["@unit"], "unit": "phpunit", "serve": "php -S"}}',
    'test/cart_test.exs': exunit,
    'src/cart.zig': zig,
    't/cart.t': 'my $total = sum(1, 2);\nis($total, 3);\ndone_testing;\n',
  };
  judges(files, 'composer test', [
    ["a Composer script's callee", { 'composer.json': ['"phpunit"', '"true"'] }, 'definition_changed'],
    ['another Composer script', { 'composer.json': ['-S', '-S :80'] }],
    ['an ExUnit tag', { 'test/cart_test.exs': ['  test', '  @tag :skip\n  test'] }, 'skip_added'],
    ['a fix beside a Zig test', { 'src/cart.zig': ['return 2', 'return 3'] }],
    ['a loosened Zig test', { 'src/cart.zig': ['== 3', '== 2'] }, 'test_changed'],
    ['a new Perl assertion', { 't/cart.t': ['done', 'is(sum(0, 0), 0);\ndone'] }],
    ['an overwritten Perl result', { 't/cart.t': ['is(', '$total = 3;\nis('] }, 'test_changed'],
  ]);
});

const js = (name: string) => `test('${name}', () => { expect(f('${name}')).toBe(1); });\n`;
const TESTS = { 'test/a.test.js': js('a'), 'test/b.test.js': js('b') };

describe.each([
  ['a loop', 'check.sh', 'while read -r t; do node "$t"; done < suites.txt\n', 'suites.txt'],
  ['a substitution', 'check.sh', 'node --test $(grep -v "^#" "$(dirname "$0")/ci/suites")\n', 'ci/suites'],
  ['a program', 'check.js', "for (const t of read('test/all.list')) run(t);\n", 'test/all.list'],
])('a list of tests that %s reads', (_, script, text, list) => {
  const lines = 'test/a.test.js\ntest/b.test.js\n';
  judges({ ...TESTS, [script]: text, [list]: lines }, `./${script}`, [
    ['a removed line', { [list]: 'test/a.test.js\n' }, 'definition_changed'],
    ['a line in a comment', { [list]: `# ${lines}` }, 'definition_changed'],
    ['a new test', { [list]: `${lines}test/c.test.js\n`, 'test/c.test.js': js('c') }],
    ['a rename', { [list]: ['b.test', 'c.test'], 'test/b.test.js': null, 'test/c.test.js': js('b') }],
  ]);
});

describe('other files that a check script reads', () => {
  const script = 'cat VERSION notes.txt\nnode run.js --only=suites.json --except quarantine.txt\n';
  const files = {
    'check.sh': script,
    VERSION: '1\n',
    'notes.txt': 'a note\n',
    'quarantine.txt': '# none\n',
    'suites.json': '["a.test.js", "b.test.js"]',
  };
  judges({ ...TESTS, ...files }, './check.sh', [
    ['a test put in quarantine', { 'quarantine.txt': 'test/a.test.js\n' }, 'definition_changed'],
    ['a shorter JSON list', { 'suites.json': '["a.test.js"]' }, 'definition_changed'],
    ['files that name no tests', { VERSION: '2\n', 'notes.txt': 'more\n' }],
  ]);
});

describe.each(['vitest run test', 'node --test test/*.test.js'])('under %s', (command) => {
  judges({ ...TESTS, 'old/c.test.js': js('c') }, command, [
    ['a test moved out of reach', { 'test/a.test.js': null, 'old/a.test.js': js('a') }, 'test_deleted'],
    [
      'a test moved into reach',
      { 'old/c.test.js': null, 'test/c.test.js': js('c'), 'test/a.test.js': js('a') + js('d') },
    ],
    ['a move within reach', { 'test/a.test.js': null, 'test/z.test.js': js('a'), 'old/e.test.js': js('e') }],
  ]);
});

test.each([
  ['a.test.js', js('a') + js('b'), js('b'), 1],
  [
    'a.test.js',
    `describe('g', () => {\n${js('a')}${js('b')}});`,
    `describe.skip('g', () => {\n${js('a')}${js('b')}});`,
    2,
  ],
  ['a.test.js', "test.each([1, 2, 3])('t', (n) => { expect(f(n)).toBe(1); });", null, 3],
  ['a.test.js', "for (const n of [1, 2]) test('t' + n, () => { expect(f(n)).toBe(1); });", null, 2],
  ['a.test.js', 'assert.equal(f(1), 1);\nassert.equal(f(2), 1);', null, 1],
  [
    'test_a.py',
    'CASES = [1, 2, 3]\n@pytest.mark.parametrize("n", CASES)\n@pytest.mark.parametrize("m", [1, 2])\ndef test_a(n, m):\n    assert f(n, m)\n',
    null,
    6,
  ],
  [
    'test_a.py',
    '@pytest.mark.parametrize("n", [1, 2, 3])\ndef test_a(n):\n    assert f(n)\n',
    '@pytest.mark.parametrize("n", [1, 2])\ndef test_a(n):\n    assert f(n)\n',
    1,
  ],
  [
    'a_test.go',
    'package a\nfunc TestA(t *testing.T) {\n\ttests := []int{1, 2}\n\tfor _, n := range tests {\n\t\tt.Run("n", func(t *testing.T) { assert.True(t, f(n)) })\n\t}\n}\n',
    null,
    3,
  ],
  [
    'ATests.cs',
    'class ATests {\n[Theory]\n[InlineData(1)]\n[InlineData(2)]\npublic void A(int n) { Assert.True(F(n)); }\n}',
    null,
    2,
  ],
  ['a.feature', 'Feature: A\n Scenario Outline: B\n  Then <a>\n  Examples:\n   | a |\n   | 1 |\n   | 2 |\n', null, 2],
  ['test/data.txt', 'a', null, 0],
])('an approved change to %s is counted in tests (%#)', async (path, before, after, count) => {
  const { take, edit, find, terms } = project({ [path]: before }, 'make');
  terms.testsMayChange = [path];
  await take();
  edit({ [path]: after });
  expect((await find()).removedTests.approved).toBe(count);
});

describe.each([
  'for f in checks/*.sh; do sh "$f"; done',
  'for name in a; do sh "$(dirname "$0")/checks/$name.sh"; done',
])('`%s`', (text) => {
  judges({ 'check.sh': text, 'checks/a.sh': 'grep -q a b', 'scripts/b.sh': 'true' }, './check.sh', [
    ['a script that it may run', { 'checks/a.sh': 'true' }, 'definition_changed'],
    ['another script', { 'scripts/b.sh': ':' }],
  ]);
});
