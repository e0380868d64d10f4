import { randomUUID } from 'node:crypto';
import type { Env } from '../../shared/project/paths.ts';
import type { ToolInput } from '../../shared/rpc/events.ts';
import { PROMPT_CHARS } from '../../shared/rpc/protocol.ts';
import { startOf, TEXT_CHARS } from '../adapter.ts';
import { isRewritable, startTool } from '../rewriting.ts';
import type { Context, Events, Usage } from './api.ts';
import { isHeadless, type Link } from './link.ts';
import { mayRewrite } from './permissions.ts';

function toolOf({ toolCallId: id, toolName, input }: Events['tool_call'], { HOME }: Env): ToolInput {
  const { command, path } = input as Record<string, unknown>;
  if (toolName === 'bash' || toolName === 'powershell') {
    return { kind: 'shell', id, command: startOf(command, TEXT_CHARS) };
  }
  if (/^(read|grep|find|ls)$/.test(toolName)) return { kind: 'other' };
  if (toolName !== 'edit' && toolName !== 'write') return { kind: 'extension', id, name: toolName };
  const file = startOf(path, TEXT_CHARS)
    .replace(/^file:\/\//, '')
    .replace(/^~(?=\/)/, () => HOME ?? '~');
  const content = file.endsWith('.json') ? JSON.stringify(input).slice(0, TEXT_CHARS) : '';
  return { kind: 'edit', id, paths: [file], content };
}

/** Tells goald of prompts, tool calls, tokens and questions to the user. */
export function reportActivity(link: Link): void {
  const { pi } = link;
  const running = new Map<string, ToolInput>();

  async function count(ctx: Context, usage: Usage | undefined): Promise<void> {
    const tokens = usage ? usage.input + usage.cacheWrite + usage.output : 0;
    if (tokens > 0) await link.report(ctx, { type: 'usage', id: randomUUID(), tokens });
  }

  pi.on('input', async ({ text, source }, ctx) => {
    const sender = { human: source !== 'extension', headless: isHeadless(ctx) };
    await link.report(ctx, { type: 'prompt', ...sender, text: startOf(text, PROMPT_CHARS) });
  });
  pi.on('before_agent_start', async ({ messageType }, ctx) => {
    if (messageType === 'custom') await link.report(ctx, { type: 'prompt', human: false });
  });

  pi.on('tool_call', async (call, ctx) => {
    const tool = toolOf(call, link.around.env);
    const input = call.input as { command?: unknown };
    const can_rewrite = call.toolName === 'bash' && isRewritable(input.command, link.around.env);
    const { deny, rewrite } = await startTool(
      { type: 'tool_start', tool, can_rewrite },
      (event) => link.report(ctx, event),
      () => mayRewrite(link.around, ctx.cwd),
    );
    if (deny) return { block: true, reason: deny };
    if (rewrite) input.command = rewrite;
    running.set(call.toolCallId, tool);
    return undefined;
  });
  pi.on('tool_execution_end', async ({ toolCallId }, ctx) => {
    const tool = running.get(toolCallId);
    running.delete(toolCallId);
    await link.report(ctx, { type: 'tool_end', tools: tool ? [tool] : [] });
  });

  pi.on('message_end', ({ message }, ctx) => count(ctx, message.usage));
  pi.on('session_compact', ({ compactionEntry }, ctx) => count(ctx, compactionEntry.usage));

  // Pi has no permission prompts of its own. Extensions ask through these.
  pi.on('ui_prompt_start', async ({ title }, ctx) => {
    const detail = startOf(title?.split('\n')[0], 300);
    if (!ctx.isIdle()) await link.report(ctx, { type: 'attention', cause: 'permission', detail });
  });
  pi.on('ui_prompt_end', async (_event, ctx) => {
    if (!ctx.isIdle() && !ctx.signal?.aborted) await link.report(ctx, { type: 'tool_end', tools: [] });
  });
}
