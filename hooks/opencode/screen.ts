import { clip } from '../../shared/text.ts';
import type { Variant } from './api.ts';
import type { Host } from './host.ts';

export const BELL = '\u0007';

const TOAST_BYTES = 600;
const TOAST_MS = 8_000;

const VARIANTS: [RegExp, Variant][] = [
  [/^Goal achieved/, 'success'],
  [/^Goal (blocked|stalled)/, 'warning'],
  [/^goald (failed|could not)/, 'error'],
];

/** Never rejects, since there is no other way left to tell the user. */
export async function toast({ client, isOneShot, write }: Host, text: string): Promise<void> {
  if (isOneShot) return write(`${text}\n`);
  const variant = VARIANTS.find(([start]) => start.test(text))?.[1] ?? 'info';
  const body = { title: 'goald', message: clip(text.replace(/^goald: /gm, ''), TOAST_BYTES), variant };
  await client.tui.showToast({ body: { ...body, duration: TOAST_MS } }).catch(() => {});
}
