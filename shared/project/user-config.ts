import * as z from 'zod';
import { reviewerChoice } from '../goal/reviewer-choice.ts';

const alarm = z.strictObject({
  mute: z.boolean().default(false),
  volume: z.number().min(0).max(1).default(0.6),
  /** How often an alarm sounds again after the first time. Unset: until it is silenced. */
  repeats: z.int().min(0).optional(),
  flagFile: z.string().startsWith('/', 'must be an absolute path').optional(),
});

const headers = z.record(
  z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/),
  z.string().regex(/^[ -~]*$/, 'must be one line of ASCII'),
  { error: (issue) => (issue.code === 'invalid_key' ? 'is not a valid header name' : undefined) },
);

const notify = z.strictObject({
  desktop: z.boolean().default(false),
  command: z.union([z.string().min(1), z.array(z.string()).min(1)]).optional(),
  webhook: z
    .strictObject({
      url: z.url({ protocol: /^https?$/ }),
      format: z.enum(['ntfy', 'slack', 'discord', 'json']).optional(),
      headers: headers.optional(),
    })
    .optional(),
});

const neo4j = z.strictObject({
  uri: z.string().min(1),
  user: z.string().default('neo4j'),
  password: z.string().optional(),
  database: z.string().optional(),
});

export const BOT_TOKEN = /^\d+:[\w-]+$/;

const phone = z.strictObject({
  token: z.string().regex(BOT_TOKEN, "must be the bot's token from @BotFather").optional(),
  /** The paired private chat. `goalctl phone pair` writes it. */
  chat: z.int().positive().optional(),
  /** For a Bot API server of the user's own. */
  apiRoot: z.url({ protocol: /^https?$/ }).default('https://api.telegram.org'),
});

const opencode = z.strictObject({
  /** Makes the first message of each new session that session's own goal. */
  firstMessageIsGoal: z.boolean().default(false),
});

/** The user's own settings. Whatever runs a program or sends data is set here, never in a project. */
export const userConfigSchema = z.strictObject({
  alarm: alarm.prefault({}),
  notify: notify.prefault({}),
  phone: phone.transform(({ token, ...rest }) => (token ? { token, ...rest } : undefined)).optional(),
  neo4j: neo4j.optional(),
  opencode: opencode.prefault({}),
  reviewer: reviewerChoice.optional(),
  /** As if every `goalctl run` had --unconfined. */
  unconfined: z.boolean().default(false),
  allow: z.array(z.string().min(1)).default([]),
});

export type UserConfig = z.output<typeof userConfigSchema>;
export type Webhook = NonNullable<UserConfig['notify']['webhook']>;
export type PhoneSettings = NonNullable<UserConfig['phone']>;
