import type { ToolInput } from '../../shared/rpc/events.ts';
import { startOf, TEXT_CHARS } from '../adapter.ts';
import { commandIn, patchedPaths } from '../tool-text.ts';
import type { ToolCall } from './api.ts';

/** A subagent, which `task` starts, reports its own calls. */
const READING_TOOLS = /^(read|grep|glob|list|lsp|webfetch|websearch|codesearch|todo(read|write)|task|skill|question)$/;

export function toolOf({ tool, callID: id }: ToolCall, args: Record<string, unknown> = {}): ToolInput {
  const edit = (paths: string[]): ToolInput => {
    const content = paths.some((path) => path.endsWith('.json')) ? startOf(JSON.stringify(args), TEXT_CHARS) : '';
    return { kind: 'edit', id, paths, content };
  };
  switch (tool) {
    case 'bash':
      return { kind: 'shell', id, command: commandIn(args.workdir, args.command) };
    case 'edit':
    case 'write':
      return edit([startOf(args.filePath, TEXT_CHARS)]);
    case 'apply_patch':
      return edit(patchedPaths(args.patchText));
    default:
      return READING_TOOLS.test(tool) ? { kind: 'other' } : { kind: 'extension', id, name: tool };
  }
}
