import { shellWord } from '../../client/setup/site.ts';
import type { ToolInput } from '../../shared/rpc/events.ts';
import { startOf, TEXT_CHARS } from '../adapter.ts';
import type { ToolCall } from './api.ts';

const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)$/gm;

export function toolOf({ tool, callID: id }: ToolCall, args: Record<string, unknown> = {}): ToolInput {
  const edit = (paths: string[]): ToolInput => {
    const content = paths.some((path) => path.endsWith('.json')) ? startOf(JSON.stringify(args), TEXT_CHARS) : '';
    return { kind: 'edit', id, paths, content };
  };
  switch (tool) {
    case 'bash': {
      const folder = startOf(args.workdir, TEXT_CHARS);
      const command = startOf(args.command, TEXT_CHARS);
      return { kind: 'shell', id, command: folder ? `cd ${shellWord(folder)} && ${command}` : command };
    }
    case 'edit':
    case 'write':
      return edit([startOf(args.filePath, TEXT_CHARS)]);
    case 'apply_patch':
      return edit([...String(args.patchText).matchAll(PATCHED_FILE)].map(([, path = '']) => path.trim()));
    default:
      return { kind: 'other' };
  }
}
