import type { Host } from '../../shared/goal/schema.ts';
import type { Agent } from './agent.ts';
import { claude } from './claude/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { gemini } from './gemini/index.ts';
import { opencode } from './opencode/index.ts';
import { pi } from './pi/index.ts';

export const AGENTS: Record<Host, Agent> = { claude, codex, gemini, pi, opencode, copilot };
