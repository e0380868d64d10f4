import { callTool, TOOLS } from '../../client/mcp/tools.ts';
import { isGoalError } from '../../shared/errors.ts';
import { withoutMarks } from '../../shared/goal/data-marks.ts';
import type { Draft } from '../../shared/goal/schema.ts';
import { noticeWithout } from '../../shared/rpc/notices.ts';
import { clip, oneLine, plain } from '../../shared/text.ts';
import type { Colour, Context, ToolDefinition, ToolResult } from './api.ts';
import { markBranch } from './branches.ts';
import { startTurn } from './context.ts';
import type { Link } from './link.ts';

const LINES_SHOWN = 3;
const COLOURS: Record<string, Colour> = { ok: 'muted', started: 'success' };
const AFTER_REVIEW = {
  started: 'The user approved the goal.',
  cancelled: 'The user dropped the draft, so it is no goal. Do not start the work.',
};

const resultOf = (text: string, status: string): ToolResult => ({
  content: [{ type: 'text', text }],
  details: { status },
});

async function review(link: Link, ctx: Context, draft: Draft, waiting: string): Promise<ToolResult> {
  if (!ctx.hasUI) return resultOf(waiting, 'review_ui_unavailable');
  // The dialog stands in for the notice of the draft, which would be out of date by the time it came.
  const reply = await link.exchange(ctx, { type: 'tool_end', tools: [] });
  link.tell(ctx, noticeWithout('draft', reply));
  try {
    const outcome = await (await import('./dialogs.ts')).reviewDraft(link, ctx, draft);
    if (outcome.status === 'waiting') return resultOf(waiting, outcome.status);
    const result = resultOf(AFTER_REVIEW[outcome.status], outcome.status);
    if (outcome.status !== 'started') return result;
    await markBranch(link, ctx);
    await startTurn(link, ctx, outcome.prompt);
    return { ...result, terminate: true };
  } catch (error) {
    if (!isGoalError(error) || error.kind !== 'refused') throw error;
    return resultOf(error.message, 'refused');
  }
}

/** The first text in a call's arguments, which may still be arriving. */
function gistOf(value: unknown): string {
  if (typeof value === 'string') return value;
  return (
    Object.values(value ?? {})
      .map(gistOf)
      .find(Boolean) ?? ''
  );
}

function renderers({ around: { tui } }: Link, name: string): Pick<ToolDefinition, 'renderCall' | 'renderResult'> {
  return {
    renderCall: (args, theme) =>
      new tui.Text(
        `${theme.fg('toolTitle', theme.bold(name))} ${theme.fg('accent', clip(oneLine(gistOf(args)), 80))}`,
        0,
        0,
      ),

    renderResult({ content, details }, { expanded }, theme) {
      const status = (details as Partial<ToolResult['details']> | undefined)?.status;
      const said = withoutMarks(plain(content[0]?.text ?? '')).replace(/^## /gm, '');
      const lines = said.split('\n').filter((line) => line.trim());
      const shown = expanded ? lines : lines.slice(0, LINES_SHOWN).map((line) => clip(line, 200));
      const more = lines.length > shown.length ? theme.fg('dim', `\n… ${lines.length - shown.length} more`) : '';
      return new tui.Text(theme.fg(status ? (COLOURS[status] ?? 'warning') : 'error', shown.join('\n')) + more, 0, 0);
    },
  };
}

export function offerTools(link: Link): void {
  for (const { name, description, inputSchema, readOnly } of TOOLS) {
    link.pi.registerTool({
      name,
      label: name,
      description,
      parameters: inputSchema,
      annotations: { readOnlyHint: readOnly },
      ...renderers(link, name),
      // A check must see the edits that were asked for before it.
      executionMode: 'sequential',
      async execute(_id, args, signal, _onUpdate, ctx) {
        const { text, status, draft } = await callTool(link.connection(ctx, 'tool'), name, args, signal);
        if (status === 'error') throw new Error(text);
        return draft ? review(link, ctx, draft, text) : resultOf(text, status);
      },
    });
  }
}
