import type { Host } from '../../shared/goal/schema.ts';
import type { Agent } from './agent.ts';
import { claude } from './claude/index.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';

export const AGENTS: Record<Host, Agent> = { claude, codex, gemini, pi, opencode };
