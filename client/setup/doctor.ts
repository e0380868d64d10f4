import { isGoalError, messageOf } from '../../shared/errors.ts';
import { contextFileOf, readSettings } from '../../shared/project/config.ts';
import type { Paths } from '../../shared/project/paths.ts';
import { readUserConfig } from '../../shared/project/read-user-config.ts';
import type { Result } from '../../shared/rpc/methods.ts';
import { oneLine } from '../../shared/text.ts';
import { EXIT, type Run } from '../commands/command.ts';
import { type Connection, call } from '../connection/client.ts';
import { diagnoseHosts } from './diagnose-hosts.ts';
import { diagnoseGit } from './git.ts';
import type { Diagnosis } from './host-setup.ts';
import { installTargetOf } from './install-target.ts';
import { diagnoseShell } from './shell.ts';

const COLOURS = { ok: 'green', warn: 'yellow', fail: 'red' } as const;

function diagnoseConfigs(paths: Paths): Diagnosis[] {
  const readers = {
    'project config': () => [readSettings(paths), contextFileOf(paths)],
    'user config'() {
      const { faults } = readUserConfig(paths.userConfig);
      if (faults.length > 0) throw new Error(faults.map(({ message }) => message).join('\n'));
    },
  };
  return Object.entries(readers).map(([subject, read]) => {
    try {
      read();
      return { subject, state: 'ok', detail: 'Valid.' };
    } catch (error) {
      return {
        subject,
        state: 'fail',
        detail: messageOf(error),
        remedy: 'Correct the file, or remove it for the defaults.',
      };
    }
  });
}

function diagnoseAudio({ player, failures, muted }: Result<'alarm.probe'>): Diagnosis {
  const subject = 'audio';
  if (muted) {
    return {
      subject,
      state: 'warn',
      detail: 'The alarm is muted.',
      remedy: 'To hear it, remove alarm.mute from your config.',
    };
  }
  if (player) return { subject, state: 'ok', detail: `Plays through ${player}. Hear it with \`goalctl alarm test\`.` };
  return {
    subject,
    state: 'warn',
    detail: `Audio is unavailable, so only the terminal bell is left (${failures.join('; ')}).`,
    remedy:
      'The alarm needs a speaker, and one of ffplay, paplay, aplay or mpv. With no speaker, set up a notice instead.',
  };
}

function diagnoseNotices({ notices, player, muted }: Result<'alarm.probe'>, { userConfig }: Paths): Diagnosis[] {
  const subject = 'notify';
  if (notices.length === 0 && player && !muted) {
    return [{ subject, state: 'ok', detail: 'None is set up. The alarm calls you.' }];
  }
  if (notices.length === 0) {
    const detail = 'With no sound and no notice, nothing reaches you away from the terminal.';
    return [
      {
        subject,
        state: 'warn',
        detail,
        remedy: `Add a desktop, command or webhook notice under "notify" in ${userConfig}.`,
      },
    ];
  }
  return notices.map(({ channel, error }) =>
    error
      ? {
          subject,
          state: 'fail',
          detail: `The ${channel} notice failed: ${error}`,
          remedy: `Correct "notify" in ${userConfig}.`,
        }
      : { subject, state: 'ok', detail: `Sent a test ${channel} notice.` },
  );
}

async function diagnoseAlarm(connection: Connection): Promise<Diagnosis[]> {
  try {
    const probe = await call(connection, 'alarm.probe', { notify: true });
    return [diagnoseAudio(probe), ...diagnoseNotices(probe, connection.paths)];
  } catch (error) {
    if (!isGoalError(error) || error.kind !== 'refused') throw error;
    const detail = "Audio and notices are not tried from an agent's shell.";
    return [{ subject: 'alarm', state: 'warn', detail, remedy: 'Run `goalctl doctor` in your own terminal.' }];
  }
}

/** Starts the daemon if it is down, since only that shows that it can start, and that it can reach the speaker. */
async function diagnoseDaemon(connection: Connection): Promise<Diagnosis[]> {
  const subject = 'daemon';
  try {
    const { daemon, problems } = await call(connection, 'goal.status', {});
    return [
      { subject, state: 'ok', detail: `Answers (pid ${daemon.pid}) on ${daemon.socket}` },
      ...problems.map((detail): Diagnosis => ({ subject, state: 'warn', detail, remedy: 'See `goalctl logs`.' })),
      ...(await diagnoseAlarm(connection)),
    ];
  } catch (error) {
    return [{ subject, state: 'fail', detail: messageOf(error), remedy: 'If that does not help, see `goalctl logs`.' }];
  }
}

export const doctor: Run = async ({ connection, paint }) => {
  const target = installTargetOf(connection);
  const checks = [
    ...(await diagnoseHosts(target)),
    diagnoseShell(target),
    diagnoseGit(target),
    ...diagnoseConfigs(target.paths),
    ...(await diagnoseDaemon(connection)),
  ];
  const width = Math.max(...checks.map(({ subject }) => subject.length));
  const lines = checks.flatMap(({ subject, state, detail, remedy }) => [
    `${paint(COLOURS[state], state.padEnd(4))}  ${subject.padEnd(width)}  ${oneLine(detail)}`,
    ...(remedy ? [`${' '.repeat(width + 8)}${paint('bold', oneLine(remedy))}`] : []),
  ]);
  const ok = checks.every(({ state }) => state !== 'fail');
  return { text: lines.join('\n'), json: { ok, checks }, exit: ok ? EXIT.done : EXIT.not_met };
};
