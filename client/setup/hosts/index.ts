import type { Host } from '../../../shared/goal/schema.ts';
import type { HostSetup } from '../host-setup.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';

export const HOST_SETUPS: Record<Host, HostSetup> = { claude, codex, gemini, pi, opencode, copilot };
