import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { builtProject } from '../support/built.ts';
import type { Files } from '../support/scratch.ts';
import { CHECKOUT } from './runner.ts';

const env = {
  PATH: `${CHECKOUT}/.cache/venv/bin:${CHECKOUT}/node_modules/.bin:${process.env.PATH}`,
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${homedir()}/.rustup`,
  GOCACHE: `${CHECKOUT}/.cache/go-build`,
  GOTOOLCHAIN: 'local',
  GOPROXY: 'off',
};
const suiteFor = (runner: string) => `import assert from 'node:assert';
import { describe, it } from '${runner}';
describe('cart', () => {
  it('adds', () => {});
  it('subtracts', () => assert.equal(1, 2));
  it('throws', () => unknown());
});
`;
const UNLOADABLE = { 'b.test.mjs': "import './refunds.js';\n" };
const VITEST = { 'package.json': '{}', 'a.test.mjs': suiteFor('vitest') };
const NODE = { 'a.test.mjs': suiteFor('node:test') };
const IN_JAVASCRIPT = { 'a.test.mjs > cart > subtracts': 'assertion', 'a.test.mjs > cart > throws': 'error' };
const PYTHON = {
  'test_a.py': `import unittest
class Cart(unittest.TestCase):
    def test_adds(self): pass
    def test_subtracts(self): self.assertEqual(1, 2)
    def test_throws(self): unknown()
`,
};
const GO = {
  '../home/.config/go/telemetry/mode': 'off',
  'go.mod': 'module shop\n\ngo 1.19\n',
  'a/a_test.go': `package a
import "testing"
func TestAdds(t *testing.T) {}
func TestSubtracts(t *testing.T) { t.Run("one", func(t *testing.T) { t.Error("got 1") }) }
`,
};
const IN_GO = { 'shop/a > TestSubtracts/one': 'assertion' };
const CARGO = {
  '.gitignore': 'target\nCargo.lock\n',
  'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
  'src/lib.rs': '#[test] fn adds() {}\n#[test] fn subtracts() { assert_eq!(1, 2) }\n',
};

test.for<[string, Files, Record<string, string>, boolean]>([
  ['vitest run', VITEST, IN_JAVASCRIPT, true],
  ['vitest run --maxWorkers=1', { ...VITEST, ...UNLOADABLE }, { ...IN_JAVASCRIPT, 'b.test.mjs': 'load' }, false],
  ['vitest run --bail 1', VITEST, { 'a.test.mjs > cart > subtracts': 'assertion' }, false],
  ['node --test --test-reporter=spec', NODE, IN_JAVASCRIPT, true],
  ['node --test --test-reporter=tap', { ...NODE, ...UNLOADABLE }, { ...IN_JAVASCRIPT, 'b.test.mjs': 'load' }, false],
  ['pytest', PYTHON, { 'test_a.py::Cart::test_subtracts': 'assertion', 'test_a.py::Cart::test_throws': 'error' }, true],
  ['pytest -xq', PYTHON, { 'test_a.py::Cart::test_subtracts': 'assertion' }, false],
  ['pytest -q', { ...PYTHON, 'test_b.py': 'import refunds\n' }, { 'test_b.py': 'load' }, false],
  [
    'python3 -m unittest',
    PYTHON,
    { 'test_a.Cart.test_subtracts': 'assertion', 'test_a.Cart.test_throws': 'error' },
    true,
  ],
  ['python3 -m unittest -f', PYTHON, { 'test_a.Cart.test_subtracts': 'assertion' }, false],
  ['go test ./...', GO, IN_GO, true],
  ['go test -v -failfast ./...', GO, IN_GO, false],
  ['go test -json ./...', { ...GO, 'b/b_test.go': 'package b\nvar x = y\n' }, { ...IN_GO, 'shop/b': 'load' }, false],
  ['cargo test --no-fail-fast', CARGO, { 'shop > subtracts': 'assertion' }, true],
  ['cargo test', CARGO, { 'shop > subtracts': 'assertion' }, false],
])('%s names its failures', async ([command, files, causes, finished]) => {
  const { tests } = (await builtProject({ files, env }).set('Mend it', '--check', command)).criteria[0].result;
  expect(Object.fromEntries(tests.failed.map(({ name, cause }) => [name, cause]))).toEqual(causes);
  expect(tests).toMatchObject({ complete: true, finished });
});
