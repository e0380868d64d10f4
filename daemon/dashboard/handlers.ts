import { refused } from '../../shared/goal/errors.ts';
import type { Handlers } from '../daemon.ts';

export const dashboardHandlers: Handlers<'dashboard.open'> = {
  'dashboard.open'() {
    throw refused('This build has no dashboard. Use `goalctl status --watch`.');
  },
};
