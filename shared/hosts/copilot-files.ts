import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Env } from '../project/paths.ts';

/** A project's settings that are the user's own, where `init` puts goald's hooks. */
export const COPILOT_SETTINGS = '.github/copilot/settings.local.json';

export function hasCopilotHooks(root: string): boolean {
  const settings = join(root, COPILOT_SETTINGS);
  return existsSync(settings) && readFileSync(settings, 'utf8').includes('goald-hook');
}

export const copilotFolder = (env: Env): string => env.COPILOT_HOME || join(env.HOME ?? '/', '.copilot');

export const copilotTranscriptPath = (folder: string, session: string): string =>
  join(folder, 'session-state', basename(session), 'events.jsonl');
