import { createHmac, randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod';
import { replaceFile } from '../../shared/project/durable.ts';
import { secretParts } from '../../shared/secrets/variables.ts';

export type Variables = Record<string, string>;

const variables = z.record(z.string(), z.string());

/** What reaches the disk of the environment in which a goal was approved. */
const keptSchema = z.object({
  harmless: variables,
  /** The salted hash of each other variable's value, by which the value is known when it is seen again. */
  hashes: variables,
  salt: z.string(),
  /** The approver gave no environment, so the first worker's takes the place of this one. */
  is_provisional: z.boolean(),
});

export type KeptEnvironment = z.output<typeof keptSchema>;

export const hashOf = (salt: string, value: string): string => createHmac('sha256', salt).update(value).digest('hex');

/** `earlier` supplies the variables that `env` does not have. */
export function keptOf(env: Variables, earlier?: KeptEnvironment): KeptEnvironment {
  const salt = earlier?.salt ?? randomBytes(16).toString('hex');
  const kept = { harmless: { ...earlier?.harmless }, hashes: { ...earlier?.hashes }, salt, is_provisional: false };
  for (const [name, value] of Object.entries(env)) {
    const isSecret = secretParts(name, value).length > 0;
    delete (isSecret ? kept.harmless : kept.hashes)[name];
    if (isSecret) kept.hashes[name] = hashOf(salt, value);
    else kept.harmless[name] = value;
  }
  return kept;
}

/** Undefined if the file is missing or damaged. */
export function readKept(file: string): KeptEnvironment | undefined {
  try {
    return keptSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return undefined;
  }
}

export function writeKept(file: string, kept: KeptEnvironment): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  replaceFile(file, JSON.stringify(kept));
}
