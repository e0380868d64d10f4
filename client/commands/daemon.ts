import { badInput } from '../../shared/errors.ts';
import { whyItRang } from '../../shared/goal/why-it-rang.ts';
import { call } from '../connection/client.ts';
import { readStatus } from '../connection/status.ts';
import { stopDaemon as stopAndWait } from '../connection/stop-daemon.ts';
import { EXIT, type Run } from './command.ts';

const SOUNDS = ['achieved', 'blocked', 'met', 'regressed'] as const;

export const silence: Run = async ({ connection }) => {
  const { alarm, alarms } = await readStatus(connection);
  const silenced = !!alarm && (await call(connection, 'alarm.cancel', {}));
  const text = alarm ? `Silenced. ${alarms.map(whyItRang).join('\n')}` : 'No alarm is sounding.';
  return { text, json: { silenced, alarm, alarms } };
};

export const testAlarm: Run = async ({ connection, args: [name = 'achieved'] }) => {
  const kind = SOUNDS.find((sound) => sound === name.toLowerCase());
  if (!kind) throw badInput(`There is no sound "${name}". Choose ${SOUNDS.join(', ')}.`);
  const { player, failures, notices, muted } = await call(connection, 'alarm.probe', { notify: true });
  const played = !muted && (await call(connection, 'alarm.play', { kind }));
  const noAudio = [
    'No audio player works, so only the terminal bell is left.\u0007',
    ...failures.map((why) => `  ${why}`),
  ];
  const lines = [
    ...(muted ? ['The alarm is muted in your config.'] : played ? [`Played "${kind}" with ${player}.`] : noAudio),
    ...notices.map(({ channel, error }) =>
      error ? `The ${channel} notice failed: ${error}` : `Sent a ${channel} notice.`,
    ),
  ];
  const reached = played || notices.some(({ error }) => !error);
  return {
    text: lines.join('\n'),
    json: { played, player, failures, notices },
    exit: reached || muted ? EXIT.done : EXIT.not_met,
  };
};

export const daemonStatus: Run = async ({ connection }) => {
  const { daemon, problems } = await readStatus(connection);
  const line = daemon.running
    ? `The daemon is running (pid ${daemon.pid}) on ${daemon.socket}`
    : 'The daemon is not running.';
  return { text: [line, ...problems].join('\n'), json: daemon, exit: daemon.running ? EXIT.done : EXIT.no_daemon };
};

/** Asked for by name, so GOALD_NO_DAEMON does not apply. */
export const startDaemon: Run = async (context) => {
  await call({ ...context.connection, env: { ...context.connection.env, GOALD_NO_DAEMON: undefined } }, 'goal.status', {
    sweep: false,
  });
  return daemonStatus(context);
};

export const stopDaemon: Run = async ({ connection }) => {
  const stopped = await stopAndWait(connection);
  return {
    text: stopped ? 'The daemon has stopped. The goal is kept.' : 'The daemon is not running.',
    json: { stopped },
  };
};
