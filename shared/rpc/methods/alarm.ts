import * as z from 'zod';
import { alarmSchema } from '../../goal/schema.ts';
import { method } from './definition.ts';

export const alarmMethods = {
  'alarm.play': method({
    summary: 'Plays a sound once.',
    access: 'user',
    waits: true,
    verb: 'alarm test',
    params: { kind: z.enum(['achieved', 'blocked', 'met', 'regressed']).default('achieved') },
    result: z.boolean().describe('false if no player worked'),
  }),
  'alarm.cancel': method({
    summary: 'Silences every alarm, or only one.',
    access: 'user',
    verb: 'silence',
    params: { only: alarmSchema.pick({ goal_id: true, at: true }).optional() },
    result: z.boolean().describe('false if none was sounding'),
  }),
  'alarm.bell': method({
    summary: 'For a host that can ring its terminal at any time.',
    access: 'anyone',
    params: {},
    result: z.boolean().describe('true once for each alarm that no player sounded'),
  }),
  'alarm.probe': method({
    summary: 'Finds the audio player that works. With notify, also sends a test notice through each channel.',
    access: 'user',
    waits: true,
    verb: 'alarm test',
    params: { notify: z.boolean().default(false) },
    result: z.object({
      player: z.string().nullable(),
      failures: z.array(z.string()),
      muted: z.boolean(),
      notices: z.array(z.object({ channel: z.string(), error: z.string().optional() })),
    }),
  }),
};
