import type { SessionEventInput } from '../shared/rpc/events.ts';
import { startOf } from './adapter.ts';

const QUESTION_CHARS = 1_500;

const listOf = (value: unknown): Record<string, unknown>[] => (Array.isArray(value) ? value.filter(Boolean) : []);

/** For a host's own dialog. Claude Code, Gemini CLI and OpenCode all give its questions in this shape. */
export function questionEvent(questions: unknown): SessionEventInput {
  const texts = listOf(questions).map(({ question, options }) => {
    const labels = listOf(options).map(({ label }) => startOf(label, QUESTION_CHARS));
    return `${startOf(question, QUESTION_CHARS)}${labels.length > 0 ? ` (${labels.join(' / ')})` : ''}`;
  });
  return { type: 'attention', cause: 'question', detail: startOf(texts.join(' '), QUESTION_CHARS) };
}
