import { clip, oneLine, plain } from '../text.ts';
import type { Alarm } from './schema.ts';

export function whyItRang({ kind, statement, reason }: Alarm): string {
  const headline = { achieved: 'Goal achieved', blocked: 'Goal blocked', stalled: 'Goal stalled' }[kind];
  return plain(`${headline}: ${oneLine(statement)}\n${clip(reason, 1_500)}`);
}
