import { HOOK_FILES } from '../../shared/goal/guard.ts';
import type { Host } from '../../shared/goal/schema.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import type { HostProfile } from './profile.ts';

// Pi and OpenCode load goald as a plugin, which reports tokens, interrupts and compressions as events.
const PROFILES: Record<Host, HostProfile> = { claude, codex, gemini, pi: { hasBranches: true }, opencode, copilot };

export const profileOf = (host: Host | null | undefined): HostProfile => (host ? PROFILES[host] : {});

const HOST_FILES = [HOOK_FILES, ...Object.values(PROFILES).flatMap(({ ownFiles }) => ownFiles ?? [])];

/** Whether a host writes the file by itself, or `init` writes it for a host. */
export const isHostFile = (path: string): boolean => HOST_FILES.some((pattern) => pattern.test(path));
