import * as z from 'zod';

/** `user_when_live`: the agent's too, while no goal is live. */
export type Access = 'anyone' | 'user' | 'user_when_live';

interface Definition<Shape, Result> {
  summary: string;
  access: Access;
  params: Shape;
  result: Result;
  /** The `goalctl` command that calls it. The guard and `init` read who may run that command from `access`. */
  verb?: string;
  /** Offers the method to models as a tool, less its `session` param. */
  tool?: string;
  /** The reply waits for checks, a sound or a change, so its time says nothing about the daemon's speed. */
  waits?: true;
  /** Called so often that a call is logged at debug level only. */
  quiet?: true;
}

export const method = <Shape extends z.ZodRawShape, Result extends z.ZodType>(
  definition: Definition<Shape, Result>,
) => ({
  ...definition,
  params: z.strictObject(definition.params),
});
