import type * as z from 'zod';
import { alarmMethods } from './methods/alarm.ts';
import { authoringMethods } from './methods/authoring.ts';
import { checkingMethods } from './methods/checking.ts';
import { daemonMethods } from './methods/daemon.ts';
import { lifecycleMethods } from './methods/lifecycle.ts';
import { readingMethods } from './methods/reading.ts';
import { reviewMethods } from './methods/review.ts';
import { runMethods } from './methods/runs.ts';
import { sessionMethods } from './methods/session.ts';
import { workMethods } from './methods/work.ts';

export type { Caller } from './methods/caller.ts';
export type { Status } from './methods/reading.ts';

export const methods = {
  ...authoringMethods,
  ...readingMethods,
  ...checkingMethods,
  ...workMethods,
  ...lifecycleMethods,
  ...reviewMethods,
  ...alarmMethods,
  ...sessionMethods,
  ...runMethods,
  ...daemonMethods,
};

export type MethodName = keyof typeof methods;
export type ParamsInput<Name extends MethodName> = z.input<(typeof methods)[Name]['params']>;
export type Params<Name extends MethodName> = z.output<(typeof methods)[Name]['params']>;
export type Result<Name extends MethodName> = z.output<(typeof methods)[Name]['result']>;
