import { silence } from '../../shared/goal/lifecycle.ts';
import type { Handlers } from '../runtime/handlers.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { AlarmEffects } from './effects.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  alarm: AlarmEffects;
}

export const alarmHandlers = ({
  runtime,
  store,
  alarm,
}: Parts): Handlers<`alarm.${'play' | 'cancel' | 'bell' | 'probe'}`> => ({
  'alarm.bell': () => alarm.takeBell(),

  'alarm.play': ({ kind }) => alarm.play(kind),

  'alarm.cancel': async (_params, { actor }) => (await store.update(actor, silence, { evenUnsaved: true })).length > 0,

  async 'alarm.probe'({ notify }) {
    const test = { kind: 'test', statement: 'This is a test of your goald notices.', reason: '' };
    const [probe, notices] = await Promise.all([alarm.probe(), notify ? alarm.notify(test) : []]);
    return { ...probe, notices, muted: runtime.userConfig().alarm.mute };
  },
});
