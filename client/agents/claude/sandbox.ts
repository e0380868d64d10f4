import { join } from 'node:path';
import { gitFolders } from '../../../shared/project/git-folders.ts';
import { isMountPoint } from '../../../shared/tree/mount-point.ts';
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

/** A killed Claude Code leaves these. While it runs they must stay, or a command that is starting would fail. */
export const mountPointsIn = (folder: string): string[] =>
  ['.', '.claude']
    .flatMap((parent) => entriesOf(join(folder, parent)).map(({ name }) => join(parent, name)))
    .filter((path) => isMountPoint(folder, path));
