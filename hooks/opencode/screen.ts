import type { Notice } from '../../shared/rpc/events.ts';
import { clip } from '../../shared/text.ts';
import type { Variant } from './api.ts';
import type { Host } from './host.ts';

export const BELL = '\u0007';

const TOAST_BYTES = 600;
const TOAST_MS = 8_000;

/** A toast with several kinds of notice takes the colour of the first that is listed here. */
const VARIANTS: [Notice['kind'], Variant][] = [
  ['fault', 'error'],
  ['blocked', 'warning'],
  ['stalled', 'warning'],
  ['achieved', 'success'],
];

/** Never rejects, since there is no other way left to tell the user. */
export async function toast(
  { client, isOneShot, write }: Host,
  text: string,
  kinds: Notice['kind'][] = [],
): Promise<void> {
  if (isOneShot) return write(`${text}\n`);
  const variant = VARIANTS.find(([kind]) => kinds.includes(kind))?.[1] ?? 'info';
  const body = { title: 'goald', message: clip(text.replace(/^goald: /gm, ''), TOAST_BYTES), variant };
  await client.tui.showToast({ body: { ...body, duration: TOAST_MS } }).catch(() => {});
}
