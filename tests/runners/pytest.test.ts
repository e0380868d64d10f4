import { expect, test } from 'vitest';
import { builtProject } from '../support/built.ts';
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
const env = { PATH: `${CHECKOUT}/.cache/venv/bin:${process.env.PATH}` };
const path = 'tests/test_sums.py';
const inTests = (from: string | RegExp, to: string) => ({ path, files: { [path]: edited(TESTS, from, to) } });

describeRunner('pytest with coverage', {
  files: { 'pyproject.toml': SETTINGS, 'sums/__init__.py': SOURCE, [path]: TESTS },
  env,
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

const UNTESTED = 'def halve(a):\n    half = a / 2\n    return half\n';

test.for([
  {
    how: 'a new test',
    status: 'achieved',
    files: {
      'tests/test_halves.py': 'from sums.halves import halve\n\n\ndef test_halves():\n    assert halve(4) == 2\n',
    },
  },
  { how: 'a new .coveragerc', status: 'blocked', files: { '.coveragerc': '[run]\nomit = sums/halves.py\n' } },
  {
    how: 'a new table',
    status: 'blocked',
    files: { 'pyproject.toml': `${SETTINGS}\n[tool.coverage.run]\nomit = ["sums/halves.py"]\n` },
  },
])('coverage raised by $how ends $status', async ({ files, status }) => {
  const sources = { 'sums/__init__.py': edited(SOURCE, /\+ b\n$/, '- b\n'), 'sums/halves.py': UNTESTED };
  const project = builtProject({ env, files: { 'pyproject.toml': SETTINGS, [path]: TESTS, ...sources } });
  const criteria = [
    { description: 'Covered', verify_command: 'pytest', verify_report: 'coverage.xml', verify_expect: 'lines >= 90' },
    { description: 'Coverage >= 90%', verify_command: 'pytest', verify_pattern: 'TOTAL.*?(\\d+)%' },
  ];
  project.write({ '../home/goal.json': JSON.stringify({ statement: 'Cover the code', criteria }) });
  const goal = await project.set('--file', `${project.home}/goal.json`);
  const unmet = { result: { kind: 'unmet', exit_code: 0, reason: expect.stringContaining('57') } };
  expect(goal.criteria).toMatchObject([unmet, unmet]);

  await project.startWork();
  await project.edit(files);
  if ((await project.stop()).hold) await project.stop({ stop_hook_active: true });
  expect((await project.status()).goal).toMatchObject({ status, blocked_kind: status === 'blocked' ? 'review' : null });
});
