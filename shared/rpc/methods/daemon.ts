import * as z from 'zod';
import { method } from './definition.ts';
import { approval } from './fields.ts';

export const daemonMethods = {
  'dashboard.open': method({
    summary: 'Serves the dashboard on loopback, and gives its address with the token.',
    access: 'user',
    verb: 'dashboard',
    params: { env: approval.env, renew: z.boolean().default(false).describe('give a new token, and end the old one') },
    result: z.object({ url: z.string() }),
  }),
  'daemon.stop': method({
    summary: 'Ends the daemon and its checks. The goal stays.',
    access: 'user_when_live',
    verb: 'daemon stop',
    params: {},
    result: z.boolean(),
  }),
  'rpc.discover': method({
    summary: 'This table, as an OpenRPC document.',
    access: 'anyone',
    params: {},
    result: z.record(z.string(), z.unknown()),
  }),
};
