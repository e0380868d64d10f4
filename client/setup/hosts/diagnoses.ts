import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Diagnosis } from '../host-setup.ts';

// What `doctor` finds in the same way for more than one host.

export const coversProject = (folder: string, root: string): boolean =>
  existsSync(folder) && join(root, '/').startsWith(join(realpathSync.native(folder), '/'));

/** `ignorer` is what ignores the hooks of a folder that is not trusted. */
export const folderTrust = (title: string, isTrusted: boolean, ignorer: string, remedy: string): Diagnosis =>
  isTrusted
    ? { subject: 'trust', state: 'ok', detail: `${title} trusts this folder.` }
    : {
        subject: 'trust',
        state: 'fail',
        detail: `${title} does not trust this folder, so ${ignorer} ignores goald's hooks.`,
        remedy,
      };

export const hooksTurnedOff = (setting: string, file: string): Diagnosis => ({
  subject: 'hooks',
  state: 'fail',
  detail: `${setting} in ${file} turns goald's hooks off, so no session is held.`,
  remedy: 'Remove that setting.',
});

export const toolsTurnedOff = (remedy: string): Diagnosis => ({
  subject: 'tools',
  state: 'warn',
  detail: "goald's MCP server is turned off.",
  remedy,
});
