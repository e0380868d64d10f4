import { relative } from 'node:path';
import { VENDOR_FOLDERS } from '../../shared/project/vendor.ts';
import { planCommand, textOf } from '../../shared/shell/steps.ts';
import { withoutWrappers } from '../../shared/shell/wrappers.ts';
import { type Check, type Folder, quoted, valueAt } from './folder.ts';
import { manifestOf } from './node.ts';

/** A runner that a path narrows. One that has a path already would run both. */
const TAKES_A_FOLDER = /^(?:(?:pnpm|yarn) )?(?:vitest(?: run)?|jest|bun test)(?: (?:(?:-c|--config) \S+|-\S+))*$/;
const TEST_FILE = /\.(?:test|spec)\.[cm]?[jt]sx?$|^__tests__$/;
const MAX_DEPTH = 4;

const holdsTests = (folder: Folder, depth = 0): boolean =>
  folder.names.some((name) => TEST_FILE.test(name)) ||
  (depth < MAX_DEPTH &&
    folder.names.some(
      (name) => !name.includes('.') && !VENDOR_FOLDERS.has(name) && holdsTests(folder.child(name), depth + 1),
    ));

/** For a package with no test script: the command of the workspace around it, which `whole` is, for that package alone. */
export function narrowedToPackage(whole: Check, workspace: Folder, member: Folder): Check | undefined {
  const isScript = /^(?:npm|pnpm|yarn|bun) /.test(whole.command);
  if (!isScript || !member.has('package.json', 'project.json') || !holdsTests(member)) return undefined;
  const project = valueAt(member.parsed('project.json', JSON.parse), 'name');
  if (workspace.has('nx.json') && typeof project === 'string') {
    return { ...whole, command: `npx nx test ${quoted(project)}`, report: undefined };
  }
  const script = valueAt(manifestOf(workspace), 'scripts', whole.command.split(' ').at(-1) ?? '');
  const runner = typeof script === 'string' ? planCommand(script)?.at(-1) : undefined;
  if (!runner || runner.cwd || !TAKES_A_FOLDER.test(withoutWrappers(runner.words.map(textOf)).join(' ')))
    return undefined;
  const path = quoted(`${relative(workspace.path, member.path)}/`);
  return { ...whole, command: `${whole.command}${whole.command.startsWith('npm ') ? ' --' : ''} ${path}` };
}
