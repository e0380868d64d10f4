import { describe } from 'vitest';
import { type Edits, judges } from './project.ts';

const T = 'tests/test_calc.py';
const ADD = `def test_add():\n    total = add(1, 2)\n    assert total == 3, 'wrong'\n\n`;
const SUITE = `import pytest\nfrom calc import add\n\nLIMIT = 10\n\n${ADD}@pytest.mark.parametrize('n,out', [(1, 1), (2, 2)])
def test_keeps(n, out):
    assert add(n, 0) == (out,)

@pytest.mark.skip(reason='later')
def test_later():
    assert add(0, 0) == 0

class TestLimits(unittest.TestCase):
    def test_limit(self):
        self.assertEqual(add(LIMIT, 0), 10)
`;
const change = (from: string | RegExp, to: string): Edits => ({ [T]: [from, to] });
const atEnd = (code: string) => change(/$/, `\n${code}\n`);

describe('Python tests', () => {
  judges({ [T]: SUITE, 'calc.py': '' }, 'pytest', [
    [
      'a new test and fixture',
      atEnd('@pytest.fixture\ndef one():\n    return 1\n\ndef test_one(one):\n    assert add(one, 0) == 1'),
    ],
    ['a new method', atEnd('    def test_more(self):\n        self.assertTrue(add(1, 0))')],
    [
      'a new test that patches',
      atEnd("@patch('calc.log')\ndef test_logs(log):\n    add(1, 1)\n    log.assert_called()"),
    ],
    ['a new case', change('(2, 2)]', '(2, 2), (3, 3)]')],
    ['a new assertion', change("'wrong'\n", "'wrong'\n    assert add(a=0, b=0) == 0\n")],
    ['a main guard', atEnd("if __name__ == '__main__':\n    unittest.main()")],
    ['a test that is no longer skipped', change(/@pytest.mark.skip.*\n/, '')],
    [
      'a new file that needs an optional package',
      { 'tests/test_np.py': "np = pytest.importorskip('numpy')\ndef test_np():\n    assert np\n" },
    ],
    ['a moved test', { ...change(ADD, ''), 'tests/unit/test_add.py': `from calc import add\n${ADD}` }],
    [
      'what black does, and a docstring',
      change(
        ADD,
        `def test_add():\n    """Adds."""\n    total = add(\n        1,\n        2,\n    )  # sum\n    assert (\n        total == 3\n    ), "wrong"\n\n\n`,
      ),
    ],

    ['a changed expectation', change('== 3', '>= 0'), 'test_changed'],
    ['an assertion made into a tuple', change("total == 3, 'wrong'", "(total == 3, 'wrong')"), 'test_changed'],
    ['a tuple made into a value', change('(out,)', '(out)'), 'test_changed'],
    ['an early return', change('    total =', '    return\n    total ='), 'test_changed'],
    ['a changed constant', change('LIMIT = 10', 'LIMIT = 0'), 'test_changed'],
    ['a stand-in for the code under test', atEnd('def add(a, b):\n    return 3'), 'test_changed'],
    [
      'a fixture that patches every test',
      atEnd("@pytest.fixture(autouse=True)\ndef fake(monkeypatch):\n    monkeypatch.setattr('calc.add', max)"),
      'test_changed',
    ],
    ['an overridden assertion method', atEnd('    def assertEqual(self, a, b):\n        pass'), 'test_changed'],
    ['a class that is no longer collected', change('TestLimits(unittest.TestCase)', 'Limits'), 'test_changed'],
    ['a test renamed out of the run', change('def test_add', 'def _test_add'), 'test_deleted'],
    ['a test put in a string', change(ADD, `"""\n${ADD}"""\n`), 'test_deleted'],
    ['a redefined test', atEnd('def test_add():\n    pass'), 'skip_added'],
    ...[
      '@pytest.mark.skip',
      '@pytest.mark.xfail(strict=False)',
      '@pytest.mark.skipif(True, reason="x")',
      '@unittest.skip("x")',
    ].map((marker): [string, Edits, string] => [
      marker,
      change('def test_add', `${marker}\ndef test_add`),
      'skip_added',
    ]),
    ['a skipped class', change('class Test', '@unittest.skip("x")\nclass Test'), 'skip_added'],
    ['a skipped module', atEnd('pytestmark = pytest.mark.skip'), 'skip_added'],
    ['a skip call', change('    total =', '    pytest.skip("x")\n    total ='), 'skip_added'],
    ['a new conftest.py', { 'tests/conftest.py': "collect_ignore = ['test_calc.py']" }, 'definition_added'],
  ]);
});

describe('Python projects', () => {
  const conftest = '@pytest.fixture\ndef one():\n    return 1\n';
  const suite = 'def test_cli():\n    from calc import run\n    def cli():\n        pass\n    assert run(cli)\n';
  judges(
    { 'test/conftest.py': conftest, 'test/test_cli.py': suite, 'tox.ini': '[testenv]\ncommands = pytest\n' },
    'tox',
    [
      [
        'a renamed test folder',
        {
          'test/conftest.py': null,
          'test/test_cli.py': null,
          'tests/conftest.py': conftest,
          'tests/test_cli.py': suite,
        },
      ],
      ['a changed import inside a test', { 'test/test_cli.py': ['from calc', 'from calc.core'] }],
      ['a new helper named like a local one', { 'test/test_cli.py': [/$/, 'def cli():\n    return 1\n'] }],
      ['a changed tox command', { 'tox.ini': ['pytest', 'true'] }, 'definition_changed'],
    ],
  );
});
