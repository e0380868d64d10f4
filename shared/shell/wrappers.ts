import { posix } from 'node:path';

/** A program that runs the command in its arguments. Its lists of options are separated by spaces. */
interface Wrapper {
  /** The program, with any words that must follow it: `uv run`. */
  names: string[];
  /** Options that take the next word. */
  values?: string;
  /** Options whose value is the folder that the command runs in. */
  folder?: string;
  /** Options whose value is the command, as a line for a shell. */
  line?: string;
  /** Options that the command must follow. Whatever stands before them is the wrapper's. */
  after?: string;
  /** How many words, such as a duration or a service, come between the options and the command. */
  operands?: number;
  kind?: Wrapped['kind'];
}

/** What one wrapper runs. */
export interface Wrapped {
  argv: string[];
  /** From the wrapper's own folder. */
  folder?: string;
  /** `module`: its first word is a Python module. `task`: that word may also be a task of the project. */
  kind?: 'module' | 'task' | 'container';
}

const UV = `--with --with-editable --with-requirements --from --extra --group --only-group --no-group --package -p --python
  --project --env-file --index --default-index --resolution`;
const CONTAINER = `-f --file -p --project-name --profile --env-file --project-directory -e --env -u --user -w --workdir -v --volume
  --mount --name --network --platform --publish -l --label --index --pull`;

const WRAPPERS: Wrapper[] = [
  { names: ['env'], values: '-u --unset', folder: '-C --chdir', line: '-S --split-string' },
  { names: ['cross-env', 'nohup', 'setsid', 'exec', 'command', 'corepack', 'caffeinate', 'dbus-run-session'] },
  { names: ['dotenv run', 'dotenvx run', 'dotenv', 'env-cmd'], values: '-e -f -v -c --file --env-file' },
  { names: ['nice', 'ionice', 'stdbuf', 'time'], values: '-n -c -i -o -e -f' },
  { names: ['timeout', 'gtimeout'], values: '-s --signal -k --kill-after', operands: 1 },
  { names: ['xvfb-run'], values: '-s --server-args -n --server-num -e --error-file -f --auth-file -p -w --wait' },
  {
    names: ['npx', 'bunx', 'pnpx', 'npm exec', 'npm x', 'bun x', 'pnpm exec', 'pnpm dlx', 'yarn exec', 'yarn dlx'],
    values: '-p --package -w --workspace -F --filter',
    folder: '-C --dir --prefix --cwd',
    line: '-c --call',
  },
  {
    names: ['c8', 'nyc'],
    values: '-r --reporter -x --exclude -n --include -o --lines --branches --functions --statements',
  },
  { names: ['bundle exec', 'composer exec', 'asdf exec', 'rbenv exec', 'pyenv exec', 'fnm exec', 'opam exec'] },
  { names: ['volta run'], values: '--node --npm --yarn --pnpm' },
  { names: ['direnv exec', 'rustup run'], operands: 1 },
  { names: ['uv run', 'uv tool run', 'uvx', 'pipx run'], values: `${UV} --spec`, folder: '--directory', kind: 'task' },
  {
    names: ['poetry run', 'pdm run', 'pipenv run', 'hatch run', 'rye run', 'pixi run', 'devbox run'],
    values: '-e --env --environment --manifest-path -p -P --project',
    folder: '-C --directory',
    kind: 'task',
  },
  { names: ['conda run', 'mamba run', 'micromamba run'], values: '-n --name -p --prefix', folder: '--cwd' },
  { names: ['mise exec', 'mise x'], after: '--', line: '-c --command', folder: '-C --cd' },
  { names: ['nix develop', 'nix shell'], after: '-c --command' },
  { names: ['nix-shell'], after: '--', line: '--run --command' },
  { names: ['coverage run'], values: '--source --rcfile --include --omit --data-file', kind: 'module' },
  {
    names: ['docker', 'podman'].flatMap((engine) =>
      ['run', 'exec'].flatMap((verb) => [' compose ', '-compose ', ' '].map((between) => engine + between + verb)),
    ),
    values: CONTAINER,
    operands: 1,
    kind: 'container',
  },
];

const BY_PROGRAM = new Map<string, { verbs: string[]; wrapper: Wrapper }[]>();
for (const wrapper of WRAPPERS) {
  for (const [program = '', ...verbs] of wrapper.names.map((name) => name.split(' '))) {
    BY_PROGRAM.set(program, [...(BY_PROGRAM.get(program) ?? []), { verbs, wrapper }]);
  }
}

const PYTHON = /^(python|pypy)[\d.]*$/;
/** `c8 report` and `nyc merge` run no command. */
const OWN_COMMAND = /^(c8|nyc) (report|check-coverage|merge|instrument)$/;

export const programName = (word = ''): string => posix.basename(word).replace(/(.)@.*/, '$1');

const isIn = (list: string | undefined, word: string) => !!list?.split(/\s+/).includes(word);

function readArguments(args: string[], verbs: string[], wrapper: Wrapper): Wrapped | undefined {
  const { kind } = wrapper;
  let folder: string | undefined;
  let operands = wrapper.operands ?? 0;
  let verb = 0;
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? '';
    const [option = '', attached] = word.startsWith('--') ? word.split(/=(.*)/s) : [word];
    const hasVerbs = verb === verbs.length;
    // It replaces the program, so the words after the service are no command.
    if (option === '--entrypoint') return undefined;
    if (hasVerbs && isIn(wrapper.line, option)) return { argv: ['sh', '-c', attached ?? args[at + 1] ?? ''], folder };
    if (hasVerbs && isIn(wrapper.after, word)) return args[at + 1] ? { argv: args.slice(at + 1), folder } : undefined;
    if (hasVerbs && kind === 'task' && word === '-m') return { argv: args.slice(at + 1), folder, kind: 'module' };
    if (isIn(wrapper.folder, option)) folder = attached ?? args[++at];
    else if (isIn(wrapper.values, word)) at++;
    else if (/^(-|\w+=)/.test(word) || (hasVerbs && wrapper.after)) continue;
    else if (!hasVerbs) {
      if (word !== verbs[verb++]) return undefined;
    } else if (operands-- === 0) return { argv: args.slice(at), folder, kind };
  }
  return undefined;
}

/** The command that a wrapper runs: `uv run pytest` for `timeout 60 uv run pytest`. Undefined for any other program. */
export function unwrap([first, ...args]: string[]): Wrapped | undefined {
  const program = programName(first);
  if (OWN_COMMAND.test(`${program} ${args[0]}`)) return undefined;
  if (PYTHON.test(program)) {
    const at = args.indexOf('-m');
    const isOwn = (word: string, index: number) => /^-[^c]/.test(word) || /^-[WX]$/.test(args[index - 1] ?? '');
    return at >= 0 && args[at + 1] && args.slice(0, at).every(isOwn)
      ? { argv: args.slice(at + 1), kind: 'module' }
      : undefined;
  }
  return BY_PROGRAM.get(program)
    ?.map(({ verbs, wrapper }) => readArguments(args, verbs, wrapper))
    .find(Boolean);
}

/**
 * The command that really runs: `pytest -q` for `timeout 60 uv run python -m pytest -q`.
 * A wrapper that moves to another folder or a container stays, since paths and processes are not the same there.
 */
export function withoutWrappers(argv: string[]): string[] {
  const wrapped = unwrap(argv);
  return wrapped && !wrapped.folder && wrapped.kind !== 'container' ? withoutWrappers(wrapped.argv) : argv;
}
