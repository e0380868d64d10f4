import { relative } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { type Check, type Folder, quoted, valueAt } from './folder.ts';

const INI_FILES = ['pytest.ini', '.pytest.ini', 'tox.ini', 'setup.cfg'];
const TEST_FILE = /^test_.*\.py$|_test\.py$/;

export function pythonChecks(folder: Folder): Check[] {
  const tools = valueAt(folder.parsed('pyproject.toml', parseToml), 'tool');
  const checks: Check[] = [];
  const add = (kind: Check['kind'], description: string, command: string, report?: string) =>
    checks.push({ kind, description, command: `${runnerOf(folder)}${command}`, report });

  const namesPytest =
    folder.has('pytest.ini', '.pytest.ini', 'pytest.toml') ||
    folder.names.some(
      (name) =>
        /^(?:pyproject\.toml|setup\.cfg|tox\.ini|Pipfile|requirements.*\.txt)$/.test(name) &&
        /\bpytest\b/.test(folder.text(name)),
    );
  if (!namesPytest && folder.has('manage.py')) add('test', 'Tests pass', 'python manage.py test');
  else if (namesPytest || hasTests(folder)) add('test', 'Tests pass', 'pytest', junitReport(folder, tools));
  if (valueAt(tools, 'mypy') || folder.has('mypy.ini', '.mypy.ini')) {
    add('other', 'Types check', valueAt(tools, 'mypy', 'files') ? 'mypy' : 'mypy .');
  }
  if (valueAt(tools, 'ruff') || folder.has('ruff.toml', '.ruff.toml')) add('other', 'Lint passes', 'ruff check .');
  return checks.map((check) => ({ ...check, command: check.command.replace(/^python /, 'python3 ') }));
}

/** A tests folder is not a project of its own. */
function hasTests(folder: Folder): boolean {
  if (/\/tests?$/.test(folder.path)) return false;
  const isProject = folder.has('pyproject.toml', 'setup.py', 'requirements.txt') || folder.lineage().length === 1;
  const places = [folder, ...['tests', 'test', 'tests/unit'].map((name) => folder.child(name))];
  return (
    isProject && places.some((place) => place.names.some((name) => TEST_FILE.test(name) || name === 'conftest.py'))
  );
}

/** What goes before a tool's name so that it runs in the project's environment. */
function runnerOf(folder: Folder): string {
  for (const place of folder.lineage()) {
    if (place.has('uv.lock')) return 'uv run ';
    if (place.has('poetry.lock') || /^\[tool\.poetry[\].]/m.test(place.text('pyproject.toml'))) return 'poetry run ';
    if (place.has('pdm.lock')) return 'pdm run ';
    if (place.has('Pipfile')) return 'pipenv run ';
    const venv = ['.venv', 'venv', 'env'].find((name) => place.has(`${name}/pyvenv.cfg`, `${name}/bin/python`));
    if (venv) return `${quoted(relative(folder.path, `${place.path}/${venv}/bin`))}/`;
  }
  return '';
}

/** The `--junitxml` in `addopts`, of the one configuration file that pytest reads. */
function junitReport(folder: Folder, tools: unknown): string | undefined {
  const [own, hidden, ...shared] = INI_FILES.map((name) => iniOptions(folder.text(name)));
  const inToml = valueAt(tools, 'pytest', 'ini_options') ?? valueAt(tools, 'pytest');
  const options = folder.has('pytest.ini', '.pytest.ini')
    ? own || hidden
    : inToml
      ? [valueAt(inToml, 'addopts')].flat().join(' ')
      : shared.find(Boolean);
  return /--junit-?xml[=\s]+["']?([\w./-]+)["']?(?:\s|$)/.exec(options ?? '')?.[1];
}

function iniOptions(ini: string): string | undefined {
  const section = ini
    .replace(/^\s*[#;].*$/gm, '')
    .split(/^(?=\[)/m)
    .find((part) => /^\[(?:tool:)?pytest\]/.test(part));
  return section?.split(/^(?=\S)/m).find((setting) => setting.startsWith('addopts'));
}
