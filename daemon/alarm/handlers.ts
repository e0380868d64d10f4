import { silence } from '../../shared/goal/lifecycle.ts';
import type { Handlers } from '../daemon.ts';

export const alarmHandlers: Handlers<'alarm.play' | 'alarm.cancel' | 'alarm.probe'> = {
  'alarm.play': ({ alarm }, { kind }) => alarm.play(kind),

  'alarm.cancel': async ({ store }, _params, { actor }) =>
    (await store.update(actor, silence, { evenUnsaved: true })) !== null,

  async 'alarm.probe'({ alarm, userConfig }, { notify }) {
    const test = { kind: 'test', statement: 'This is a test of your goald notices.', reason: '' };
    const [probe, notices] = await Promise.all([alarm.probe(), notify ? alarm.notify(test) : []]);
    return { ...probe, notices, muted: userConfig().alarm.mute };
  },
};
