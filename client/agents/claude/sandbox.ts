import { join } from 'node:path';
import { statOf } from '../../../shared/project/file-version.ts';
import { gitFolders } from '../../../shared/project/git-folders.ts';
import { entriesOf } from '../../../shared/tree/walk.ts';

/**
 * By default the sandbox may write to the repository's git folder, which holds the user's own branches. It would also
 * keep a `config.lock` there while a command runs, and leave that after a crash.
 */
export const sandboxFor = (folder: string) => ({
  enabled: true,
  autoAllowBashIfSandboxed: true,
  allowUnsandboxedCommands: false,
  failIfUnavailable: true,
  filesystem: { denyWrite: [gitFolders(folder)?.common ?? `${folder}/.git`] },
});

/** On Linux the sandbox guards a missing file such as `.bashrc` by putting a read-only one in its place. */
export const mountPointsIn = (folder: string): string[] =>
  ['.', '.claude']
    .flatMap((parent) => entriesOf(join(folder, parent)).map(({ name }) => join(parent, name)))
    .filter((path) => path.startsWith('.') && ((statOf(join(folder, path))?.mode ?? 0) & 0o777) === 0o444);
