import type * as z from 'zod';
import { shortLine } from '../findings.ts';
import { Unreadable } from '../unreadable.ts';

export function shaped<Shape>(schema: z.ZodType<Shape>, value: unknown, format: string): Shape {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new Unreadable(`is not a valid ${format} report (${shortLine(`${issue?.path.join('.')} ${issue?.message}`)})`);
}
