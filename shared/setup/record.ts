import { mkdirSync } from 'node:fs';
import * as z from 'zod';
import { HOSTS } from '../goal/schema.ts';
import { replaceFile } from '../project/durable.ts';
import { readJsonFile } from '../project/json-file.ts';
import type { Paths } from '../project/paths.ts';
import type { Labelled } from './additions.ts';

const fileRecord = z.object({
  /** The bytes that `uninstall` brings back, in base64. Null if there was no file. */
  original: z.string().nullable(),
  /** Whether `init` made it, though the user may have added to it since. */
  created: z.boolean(),
  /** A hash of the file as `init` left it. */
  written: z.string(),
  additions: z.array(z.custom<Labelled>()),
});

const setupRecord = z.object({
  hosts: z.array(z.enum(HOSTS)),
  /** The Node and the `goalctl` that the hosts were pointed at. */
  node: z.string(),
  program: z.string(),
  files: z.record(z.string(), fileRecord),
  /** The folders that `init` made. */
  folders: z.array(z.string()),
});

export type FileRecord = z.output<typeof fileRecord>;
export type SetupRecord = z.output<typeof setupRecord>;

/** A damaged record counts as none: goald's additions can still be told by their content. */
export function readRecord({ setup }: Paths): SetupRecord | undefined {
  try {
    return setupRecord.parse(readJsonFile(setup));
  } catch {
    return undefined;
  }
}

export function saveRecord({ state, setup }: Paths, record: SetupRecord): void {
  mkdirSync(state, { recursive: true, mode: 0o700 });
  replaceFile(setup, JSON.stringify(record));
}
