import * as z from 'zod';
import { shortLine } from '../findings.ts';
import { Unreadable } from '../unreadable.ts';

/** A list whose entries are checked one by one, with rests between them. */
export const longList = z.custom<unknown[]>(Array.isArray, 'is not a list');

/** Detail that is only shown: a tool that writes it oddly still has its results counted. */
export const shown = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

export function shaped<Shape>(schema: z.ZodType<Shape>, value: unknown, format: string): Shape {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new Unreadable(`is not a valid ${format} report (${shortLine(`${issue?.path.join('.')} ${issue?.message}`)})`);
}
