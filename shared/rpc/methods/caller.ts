import * as z from 'zod';
import { HOSTS } from '../../goal/schema.ts';
import { environment, sessionId } from './fields.ts';

/** Every method takes this beside its own params. Without it, the caller is the user. */
export const callerSchema = z.object({
  via: z.enum(['terminal', 'slash', 'dialog', 'dashboard', 'phone', 'hook', 'tool', 'rpc']).default('rpc'),
  host: z.enum(HOSTS).optional(),
  session: sessionId.optional(),
  pid: z.int().positive().optional().describe("the host's process"),
  cwd: z.string().optional(),
  run: z.string().max(200).optional().describe("set for every process of a run's agent, which is never the user"),
  has_terminal: z.boolean().optional().describe('a person reads the answer, so a new goal has a reviewer by default'),
  env: environment.describe('its secrets are masked in what the caller says, and restore those that a restart lost'),
});

export type Caller = z.output<typeof callerSchema>;
