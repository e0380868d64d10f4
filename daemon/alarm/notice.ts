import { stripVTControlCharacters } from 'node:util';
import { kindName } from '../../shared/goal/alarms.ts';

export interface Notice {
  /** The project folder's name. */
  project: string;
  root: string;
  /** achieved, blocked, stalled, alert, test and so on. */
  kind: string;
  /** The goal is blocked only for the user's sign-off. */
  ready?: boolean;
  statement: string;
  reason: string;
}

/** A notice as every channel gets it. */
export interface WordedNotice extends Notice {
  title: string;
  message: string;
}

/** At four bytes a character, the message stays under the 4,096 bytes past which ntfy makes it an attachment. */
const MESSAGE_LENGTH = 1000;
const FIELD_LENGTH = 4000;

/** Text with no terminal codes, and no NUL, which an argument or a variable cannot hold. */
function printable(text: string, limit: number): string {
  const characters = [...stripVTControlCharacters(text.slice(0, 4 * limit)).replace(/[^\P{Cc}\n\t]/gu, '')];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join('')}…` : characters.join('');
}

export function wordNotice({ project, root, kind, ...notice }: Notice): WordedNotice {
  const statement = printable(notice.statement, FIELD_LENGTH);
  const reason = printable(notice.reason, FIELD_LENGTH);
  const title = printable(
    `goald: ${project}: ${kindName({ kind, ready: notice.ready })}`.replace(/\s+/g, ' '),
    FIELD_LENGTH,
  );
  const message = printable([statement, reason].filter(Boolean).join('\n'), MESSAGE_LENGTH) || title;
  return { project, root, kind, statement, reason, title, message };
}

/** For Slack and for desktop notices, which both read these three characters as markup. */
export const escapeMarkup = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
