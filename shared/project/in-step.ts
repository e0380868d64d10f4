import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import type { State } from '../goal/schema.ts';
import { BUILD } from '../rpc/protocol.ts';
import { emptyState, readApproved } from './approved.ts';
import { fileVersionOf } from './file-version.ts';
import type { Paths } from './paths.ts';

// Holding the context file against the approved copy takes zod, which doubles a short program's time. A daemon that
// leaves them in step says so, and until either is touched the approved copy can be read alone.

const stampOf = ({ approved, config }: Paths, contextFile: string) =>
  [contextFile, BUILD, ...[approved, config, contextFile].map(fileVersionOf)].join('\0');

export function markInStep(paths: Paths, contextFile: string): void {
  writeFileSync(paths.inStep, stampOf(paths, contextFile), { mode: 0o600 });
}

/** The state, if it takes no reconciling. */
export function readStateInStep(paths: Paths): State | undefined {
  if (![paths.approved, paths.config, `${paths.folder}/context.json`].some(existsSync)) return emptyState();
  const stamp = existsSync(paths.inStep) ? readFileSync(paths.inStep, 'utf8') : '';
  return stamp === stampOf(paths, stamp.split('\0')[0] ?? '') ? readApproved(paths)?.state : undefined;
}
