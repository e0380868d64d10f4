// For each runner, a project with three tests: one passes, one is skipped, and "subtracts" fails only when BAD is set.

export const RSPEC = {
  'lib/cart.rb': 'def subtract(a, b)\n  if ENV["BAD"]\n    a + b\n  else\n    a - b\n  end\nend\n',
  'spec/cart_spec.rb': `if ENV['COVERAGE']
  require 'simplecov'
  SimpleCov.formatter = SimpleCov::Formatter::SimpleFormatter
  SimpleCov.start { enable_coverage :branch; add_filter '/spec/' }
end
require 'cart'
RSpec.describe 'cart' do
  it('handles permission denied') {}
  it('later') { pending 'connection refused'; expect(1).to eq 99 }
  it('subtracts') { expect(subtract(5, 3)).to eq 2 }
end
`,
};

export const PHPUNIT = {
  'tests/CartTest.php': `<?php
class CartTest extends PHPUnit\\Framework\\TestCase {
  function testHandlesPermissionDenied() { $this->assertTrue(true); }
  function testLater() { $this->markTestSkipped('connection refused'); }
  function testSubtracts() { $this->assertSame(2, getenv('BAD') ? 8 : 2); }
}
`,
};

export const GOOGLETEST = {
  'cart.cc': `#include <gtest/gtest.h>
TEST(Cart, Adds) {}
TEST(Cart, Later) { GTEST_SKIP() << "connection refused"; }
TEST(Cart, Subtracts) { int got = getenv("BAD") ? 8 : 2; EXPECT_EQ(got, 2); }
`,
};

export const CTEST = {
  'build/CTestTestfile.cmake': `add_test(adds sh -c "echo permission denied")
add_test(later sh -c "exit 77")
set_tests_properties(later PROPERTIES SKIP_RETURN_CODE 77)
add_test(subtracts sh -c "test -z $BAD || { echo 9 examples, 9 failures; echo wanted 2 and got 8; exit 1; }")
`,
};

export const CARGO = {
  'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
  'src/lib.rs': `#[test] fn adds() {}
#[test] #[ignore] fn later() {}
#[test] fn subtracts() { assert_eq!(if std::env::var("BAD").is_ok() { 8 } else { 2 }, 2) }
`,
};

export const GO = {
  'go.mod': 'module shop\n\ngo 1.19\n',
  'cart.go': 'package shop\n\nfunc unused() {}\n',
  'cart_test.go': `package shop
import ("os"; "testing")
func TestAdds(t *testing.T) { t.Log("permission denied") }
func TestLater(t *testing.T) { t.Skip("connection refused") }
func TestSubtracts(t *testing.T) { if os.Getenv("BAD") != "" { t.Error("got 8") } }
`,
};

export const PYTHON = {
  'test_cart.py': `import os, unittest
class Cart(unittest.TestCase):
    def test_adds(self): print("adding")
    def test_subtracts(self): self.assertEqual(8 if os.getenv("BAD") else 2, 2)
class Later(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise unittest.SkipTest("connection refused")
    def test_later(self): pass
`,
};

/** AVA wants each test to assert through its context. */
export const javascript = (imports: string, start = '() => {') => ({
  'package.json': '{"type": "module", "scripts": {"test": "mocha --dry-run cart.test.js"}}',
  'cart.test.js': `import assert from 'node:assert';
${imports};
test('handles permission denied', ${start} });
test.skip('later', () => {});
test('subtracts', ${start} assert.equal(process.env.BAD ? 8 : 2, 2); });
`,
});

export const BATS = {
  'cart.bats': '@test adds { true; }\n@test later { skip; }\n@test subtracts { [ -z "$BAD" ]; }\n',
};
