import type { Webhook } from '../../shared/project/user-config.ts';
import { clipUnits } from '../../shared/text.ts';
import { escapeMarkup, type WordedNotice } from './notice.ts';

type Format = NonNullable<Webhook['format']>;

interface Payload {
  headers: Record<string, string>;
  query?: Record<string, string>;
  body: string;
}

/** Discord takes 2,000 characters, the fences included. */
const DISCORD_TEXT_LENGTH = 1_990;
const DISCORD_SUPPRESS_EMBEDS = 1 << 2;

export const base64 = (text: string): string => Buffer.from(text).toString('base64');

const json = (body: object): Payload => ({
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(body),
});

export const PAYLOADS: Record<Format, (notice: WordedNotice) => Payload> = {
  ntfy: ({ title, message, kind }) => ({
    headers: {
      'content-type': 'text/plain; charset=utf-8',
      // A header holds only ASCII; ntfy reads the rest in RFC 2047 form.
      title: /^[ -~]*$/.test(title) ? title : `=?UTF-8?B?${base64(title)}?=`,
      priority: kind === 'achieved' || kind === 'test' ? 'default' : 'high',
    },
    body: message,
  }),
  slack: ({ title, message }) =>
    json({
      // Servers that copy Slack's shape act on a bare @channel, so a zero-width space breaks each mention.
      text: escapeMarkup(`${title}\n${message}`).replace(/\B@(?=\w)/g, '@\u200b'),
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
    }),
  discord({ title, message }) {
    // Discord reads Markdown everywhere but in a code block. A zero-width space keeps the text from ending that.
    const text = clipUnits(`${title}\n${message}`.replace(/`(?=`)/g, '`\u200b'), DISCORD_TEXT_LENGTH);
    const content = ['```', text, '```'].join('\n');
    return {
      ...json({ content, allowed_mentions: { parse: [] }, flags: DISCORD_SUPPRESS_EMBEDS }),
      // Without it, a message that Discord fails to save still gets a success.
      query: { wait: 'true' },
    };
  },
  json,
};

export function guessFormat({ hostname, pathname }: URL): Format {
  if (hostname === 'hooks.slack.com') return 'slack';
  if (/(^|\.)discord(app)?\.com$/.test(hostname)) return pathname.endsWith('/slack') ? 'slack' : 'discord';
  return hostname.split(/[.-]/).includes('ntfy') ? 'ntfy' : 'json';
}
