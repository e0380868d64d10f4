import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf } from '../../shared/errors.ts';
import type { Host } from '../../shared/goal/schema.ts';
import { readTextFile } from '../../shared/project/json-file.ts';
import { isInPlace, type Labelled } from '../../shared/setup/additions.ts';
import { readRecord, type SetupRecord } from '../../shared/setup/record.ts';
import type { Diagnosis, InstallTarget } from './host-setup.ts';
import { hasPlugin } from './hosts/claude.ts';
import { HOST_SETUPS } from './hosts/index.ts';
import { connectedHosts } from './install.ts';
import { findOnPath, installTargetOf } from './install-target.ts';

/** The files that lack one of these additions, or cannot be read. */
function filesLacking({ paths }: InstallTarget, additions: Labelled[]): string[] {
  const isLacking = (addition: Labelled) => {
    try {
      return !isInPlace(readTextFile(resolve(paths.root, addition.file)) ?? '', addition);
    } catch {
      return true;
    }
  };
  return [...new Set(additions.filter(isLacking).map(({ file }) => file))];
}

function diagnoseAdditions(target: InstallTarget, host: Host, record?: SetupRecord): Diagnosis {
  const subject = 'setup';
  const remedy = `Run: goalctl init --host ${host}`;
  // This shell's Node may well be another than the one that was pinned.
  const wanted = HOST_SETUPS[host].additions(installTargetOf({ ...target, node: record?.node }));
  const lacking = filesLacking(target, wanted);
  if (lacking.length === 0) return { subject, state: 'ok', detail: 'Everything that init writes is in place.' };
  const written = lacking.flatMap((file) => record?.files[file]?.additions ?? []);
  if (!record || written.length === 0 || filesLacking(target, written).length > 0) {
    return {
      subject,
      state: 'fail',
      detail: `goald's part of ${lacking.join(', ')} is missing, changed or unreadable.`,
      remedy,
    };
  }
  return existsSync(record.program)
    ? { subject, state: 'warn', detail: `Written by another version or copy of goald (${record.program}).`, remedy }
    : {
        subject,
        state: 'fail',
        detail: `It points at ${record.program}, which is gone, so no session is held.`,
        remedy,
      };
}

function diagnoseNode({ env }: InstallTarget, record?: SetupRecord): Diagnosis[] {
  if (!record || existsSync(record.node)) return [];
  const fallback = findOnPath('node', env);
  const detail = `${record.node} is gone, and hooks ${fallback ? `use ${fallback} instead` : 'find no other on PATH'}.`;
  return [{ subject: 'node', state: fallback ? 'warn' : 'fail', detail, remedy: 'Run: goalctl init' }];
}

async function diagnoseHost(target: InstallTarget, host: Host, setup: Diagnosis): Promise<Diagnosis[]> {
  const { title, diagnose } = HOST_SETUPS[host];
  const found = await (async () => diagnose(target))().catch((error): Diagnosis[] => [
    { subject: 'settings', state: 'fail', detail: messageOf(error) },
  ]);
  return [setup, ...found].map(({ subject, ...rest }) => ({
    subject: subject.startsWith(title) ? subject : `${title} ${subject}`,
    ...rest,
  }));
}

export async function diagnoseHosts(target: InstallTarget): Promise<Diagnosis[]> {
  const record = readRecord(target.paths);
  const setups = new Map(connectedHosts(target).map((host) => [host, diagnoseAdditions(target, host, record)]));
  if (!setups.has('claude') && hasPlugin(target)) {
    setups.set('claude', { subject: 'setup', state: 'ok', detail: 'Connected through the plugin.' });
  }
  if (setups.size === 0) {
    const detail = 'No agent is connected to goald in this project, so none is held to a goal.';
    return [{ subject: 'hooks', state: 'fail', detail, remedy: 'Run: goalctl init' }];
  }
  const found = await Promise.all([...setups].map(([host, setup]) => diagnoseHost(target, host, setup)));
  return [...found.flat(), ...diagnoseNode(target, record)];
}
