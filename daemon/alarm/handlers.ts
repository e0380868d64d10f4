import { addAlarm } from '../../shared/goal/alarms.ts';
import { silence } from '../../shared/goal/lifecycle.ts';
import type { Alarm } from '../../shared/goal/schema.ts';
import type { Handlers } from '../runtime/handlers.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { AlarmEffects } from './effects.ts';
import type { NoticeOutbox } from './outbox.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  alarm: AlarmEffects;
  notices: NoticeOutbox;
}

export const alarmHandlers = ({
  runtime,
  store,
  alarm,
  notices,
}: Parts): Handlers<`alarm.${'play' | 'cancel' | 'bell' | 'probe'}` | 'run.call' | 'run.silence'> => ({
  'alarm.bell': () => alarm.takeBell(),

  'alarm.play': ({ kind }) => alarm.play(kind),

  async 'alarm.cancel'({ only }, { actor }) {
    const isMeant = ({ goal_id, at }: Alarm) => !only || (goal_id === only.goal_id && at === only.at);
    return (await store.update(actor, (change) => silence(change, isMeant), { evenUnsaved: true })).length > 0;
  },

  async 'run.call'({ root, ...alarm }, { actor }) {
    const { goal_id: _goal, ...news } = alarm;
    notices.add({ ...news, root });
    await store.update(actor, ({ state, at }) => addAlarm(state, { ...alarm, at }), { evenUnsaved: true });
    return true;
  },

  async 'run.silence'({ goal_id }, { actor }) {
    const ended = await store.update(actor, (change) => silence(change, (alarm) => alarm.goal_id === goal_id));
    return ended.length > 0;
  },

  async 'alarm.probe'({ notify }) {
    const test = { kind: 'test', statement: 'This is a test of your goald notices.', reason: '' };
    const [probe, sent] = await Promise.all([alarm.probe(), notify ? notices.sendNow(test) : []]);
    const deliveries = sent.map(({ channel, error }) => ({ channel, error }));
    return { ...probe, notices: deliveries, muted: runtime.userConfig().alarm.mute };
  },
});
