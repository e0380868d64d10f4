import type { Logger } from 'pino';
import { messageOf } from '../../shared/errors.ts';
import { callPhone } from '../../shared/phone/call.ts';
import type { PhoneNotice } from '../../shared/phone/requests.ts';
import type { Channel, Failure } from '../../shared/project/outbox-file.ts';
import type { UserConfig } from '../../shared/project/user-config.ts';
import { type Clock, systemClock } from '../runtime/clock.ts';
import { escapeMarkup, type Notice, type WordedNotice, wordNotice } from './notice.ts';
import { explain, NOT_INSTALLED, type ProgramOptions, type ProgramResult, runProgram } from './program.ts';
import { postWebhook } from './webhook.ts';

export type { Notice };

export interface Delivery extends Partial<Failure> {
  channel: Channel;
  /** The failure with what the program said, which may quote a secret. It is shown, and never stored. */
  error?: string;
}

export interface NotifyOptions {
  notify: Partial<UserConfig['notify']>;
  /** Given if the notice goes to the phone, which needs to know more of it. */
  phone?: Pick<PhoneNotice, 'at' | 'root' | 'goal'>;
  env: NodeJS.ProcessEnv;
  log: Logger;
  signal: AbortSignal;
  clock?: Clock;
}

const PROGRAM_LIMIT_MS = 30_000;

const APPLESCRIPT = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];

/** Tries once to send a notice through every channel that the user has set, side by side. Never rejects. */
export async function sendNotice(notice: Notice, options: NotifyOptions): Promise<Delivery[]> {
  const { notify, phone, env, log, signal, clock = systemClock } = options;
  const worded = wordNotice(notice);
  const running = { env, clock, signal, limitMs: PROGRAM_LIMIT_MS };

  async function deliver(channel: Channel, sending: Promise<ProgramResult & Partial<Failure>>): Promise<Delivery> {
    // Neither an exception's message nor a program's output is logged: either may quote a secret URL or header.
    const unusable = { failure: `check notify.${channel} in your config`, needsUser: true, stderr: '' };
    const result = await sending.catch(() => unusable);
    if (result.failure) {
      log.warn({ channel, kind: notice.kind, failure: result.failure }, 'notice not sent');
      const { stderr: _stderr, ...failure } = result;
      return { channel, needsUser: result.failure === NOT_INSTALLED, ...failure, error: explain(result) };
    }
    log.info({ channel, kind: notice.kind }, 'notice sent');
    return { channel };
  }

  const deliveries: Promise<Delivery>[] = [];
  if (notify.desktop) deliveries.push(deliver('desktop', showOnDesktop(worded, running)));
  if (notify.command) deliveries.push(deliver('command', runCommand(worded, notify.command, running)));
  if (notify.webhook) {
    const posting = postWebhook(worded, notify.webhook, running).then((failure) => ({ ...failure, stderr: '' }));
    deliveries.push(deliver('webhook', posting));
  }
  if (phone) deliveries.push(deliver('phone', sendToPhone(worded, phone, running)));
  return Promise.all(deliveries);
}

async function sendToPhone(notice: WordedNotice, more: NonNullable<NotifyOptions['phone']>, options: ProgramOptions) {
  const { title, kind, statement, reason } = notice;
  const failure = await callPhone(
    options.env,
    'notify',
    { title, kind, statement, reason, ...more },
    options.signal,
  ).catch((error) => ({ failure: messageOf(error), isPassing: true }));
  return { ...failure, stderr: '' };
}

async function showOnDesktop({ title, message }: WordedNotice, options: ProgramOptions) {
  // notify-send expands backslash escapes in the body.
  const body = escapeMarkup(message).replaceAll('\\', '\\\\');
  const notifiers = [
    ['notify-send', '--app-name=goald', '--', title, body],
    ['osascript', ...APPLESCRIPT.flatMap((line) => ['-e', line]), '--', title, message],
  ];
  for (const argv of notifiers) {
    const result = await runProgram(argv, options);
    if (result.failure !== NOT_INSTALLED) return result;
  }
  return { failure: 'neither notify-send nor osascript is installed', needsUser: true, stderr: '' };
}

function runCommand(notice: WordedNotice, command: string | string[], options: ProgramOptions): Promise<ProgramResult> {
  const variables = Object.entries(notice).map(([name, value]) => [`GOALD_NOTICE_${name.toUpperCase()}`, value]);
  return runProgram(typeof command === 'string' ? ['/bin/sh', '-c', command] : command, {
    ...options,
    env: { ...options.env, ...Object.fromEntries(variables) },
    input: `${JSON.stringify(notice)}\n`,
  });
}
