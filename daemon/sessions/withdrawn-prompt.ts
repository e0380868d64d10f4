import { join } from 'node:path';
import type { Session } from '../../shared/goal/schema.ts';
import { readJsonFile } from '../../shared/project/json-file.ts';
import type { Activity } from './activity.ts';

interface HostStatus {
  status?: string;
  statusUpdatedAt?: number;
  promptedAt?: number;
}

/**
 * Escape before Claude Code's first word takes the prompt back, with no hook and no line in the transcript.
 * Only the status file that it keeps for each of its processes tells of it.
 */
export function hasWithdrawnPrompt({ host, pid, mid_turn }: Session, { transcript, lastEvent }: Activity): boolean {
  if (host !== 'claude' || !pid || !mid_turn || !transcript || lastEvent !== 'prompt') return false;
  try {
    const file = join(transcript, `../../../sessions/${pid}.json`);
    const { status, statusUpdatedAt = 0, promptedAt = 0 } = (readJsonFile(file) ?? {}) as HostStatus;
    return status === 'idle' && statusUpdatedAt > promptedAt;
  } catch {
    // The file is the host's own, and may be half written.
    return false;
  }
}
