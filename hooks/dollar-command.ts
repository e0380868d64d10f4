import { renameCommand } from '../client/commands/rename-command.ts';

// Codex and Copilot CLI each have a /goal of their own, so goald's command is $goal there.

export const DOLLAR_COMMAND = /^\s*\$goal(?:\s+|$)/;

const MENTION =
  /(?<=`|Usage: )\/goal(?=[ `])|(?<=^|[\s(])\/goal(?= (?:STATEMENT|set|import|status|start|leave|pause|resume|unblock|answer|edit|approve|cancel|review|accept|reject|abandon)\b)/;

export const withDollarCommand = (text: string): string => renameCommand(text, MENTION, '$goal');
