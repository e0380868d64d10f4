import { discover } from '../../shared/rpc/discover.ts';
import { alarmHandlers } from '../alarm/handlers.ts';
import type { Handlers } from '../daemon.ts';
import { dashboardHandlers } from '../dashboard/handlers.ts';
import { authoringHandlers } from '../goals/authoring.ts';
import { branchHandlers } from '../goals/branches.ts';
import { checkingHandlers } from '../goals/checking.ts';
import { lifecycleHandlers } from '../goals/lifecycle.ts';
import { readingHandlers } from '../goals/reading.ts';
import { reviewHandlers } from '../goals/review.ts';
import { workHandlers } from '../goals/work.ts';
import { handleSessionEvent } from '../sessions/events.ts';

export const handlers: Handlers = {
  ...authoringHandlers,
  ...readingHandlers,
  ...checkingHandlers,
  ...workHandlers,
  ...lifecycleHandlers,
  ...branchHandlers,
  ...reviewHandlers,
  ...alarmHandlers,
  'alarm.bell': ({ alarm }) => alarm.takeBell(),
  'session.event': handleSessionEvent,
  ...dashboardHandlers,
  'rpc.discover': discover,
  'daemon.stop'(daemon) {
    // After the reply has gone out.
    setImmediate(() => daemon.close('stopped by the user'));
    return true;
  },
};
