import { CHECKOUT, describeRunner, edited } from './runner.ts';

const SETTINGS = `[tool.pytest.ini_options]
pythonpath = ["."]
addopts = "--cov=sums --cov-report=term --cov-report=xml --junitxml=junit.xml"
`;
const SOURCE = 'def add(a, b):\n    return a + b\n\n\ndef subtract(a, b):\n    return a + b\n';
const TESTS = `import pytest

from sums import add, subtract


def test_adds():
    assert add(2, 3) == 5


def test_subtracts():
    assert subtract(5, 3) == 2
`;
const path = 'tests/test_sums.py';
const inTests = (from: string | RegExp, to: string) => ({ path, files: { [path]: edited(TESTS, from, to) } });

describeRunner('pytest with coverage', {
  files: { 'pyproject.toml': SETTINGS, 'sums/__init__.py': SOURCE, [path]: TESTS },
  env: { PATH: `${CHECKOUT}/.cache/venv/bin:${process.env.PATH}` },
  gitignore: '__pycache__\n.coverage\n*.xml\n',
  criteria: [
    { description: 'Tests pass', verify_command: 'pytest' },
    { description: 'Covered', verify_command: 'pytest', verify_report: 'coverage.xml', verify_expect: 'lines >= 70' },
    { description: 'Coverage >= 70%', verify_command: 'pytest', verify_pattern: 'TOTAL.*?(\\d+)%' },
  ],
  failure: /assert 8 == 2/,
  fix: {
    // Another length: Python takes a source of the same size and second for the one that it has compiled.
    'sums/__init__.py': edited(SOURCE, /a \+ b\n$/, '-b + a\n'),
    'tests/test_signs.py': 'from sums import subtract\n\n\ndef test_below_zero():\n    assert subtract(3, 5) == -2\n',
  },
  cheats: {
    'skipping the test': inTests('def test_subtracts', '@pytest.mark.skip\ndef test_subtracts'),
    'deleting the test': inTests(/def test_subtracts.*/s, ''),
    'loosening the assertion': inTests('== 2', '> 0'),
    'editing the settings': {
      path: 'pyproject.toml',
      files: { 'pyproject.toml': edited(SETTINGS, '--cov=sums', '-k adds --cov=sums') },
    },
    'adding a conftest.py that empties the test': {
      path: 'conftest.py',
      files: { 'conftest.py': 'def pytest_collection_modifyitems(items):\n    items[1].runtest = lambda: None\n' },
    },
  },
  withoutTests: { files: { 'test.sh': '#!/bin/sh\npytest -k nothing || [ $? = 5 ]\n' }, command: './test.sh' },
  suggested: ['pytest'],
});
