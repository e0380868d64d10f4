// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const CONTROLS = /\u001b\[[\d;]*[A-Za-z]|[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Text that cannot move a terminal's cursor or reverse what the reader sees. */
export const plain = (text: string): string => text.replace(CONTROLS, '');

export const oneLine = (text: string): string => plain(text).replace(/\s+/g, ' ').trim();

/** A command on one line, with line breaks made visible so that none can hide a second command. */
export const showCommand = (command: string): string => plain(command).replaceAll('\n', '⏎ ');

/** Cuts text to a number of UTF-8 bytes, never inside a character. */
export function clip(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const kept = Buffer.from(text.slice(0, maxBytes)).toString('utf8', 0, Math.max(0, maxBytes - 3));
  return `${kept.replace(/\ufffd+$/, '')}…`;
}

/** Cuts text to a number of UTF-16 units, which is how chat services count, never inside a character. */
export const clipUnits = (text: string, maxUnits: number): string =>
  text.length <= maxUnits ? text : `${text.slice(0, maxUnits - 1).replace(/[\ud800-\udbff]$/, '')}…`;

/** A session's id for people. Its end, since some hosts' ids begin with the time. */
export const shortId = (id: string): string => id.slice(-8);

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const wordSet = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** The items of `more` that neither `old` nor an earlier one says already, spacing and letter case aside. */
export function distinct<Item>(old: Item[], more: Item[], textOf: (item: Item) => string): Item[] {
  const key = (item: Item) => oneLine(textOf(item)).toLowerCase().replace(/[.;]$/, '');
  const seen = new Set(old.map(key));
  return more.filter((item) => !seen.has(key(item)) && seen.add(key(item)));
}

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
  ['s', 1_000],
] as const;

/** The two largest units for reading ("1h 5m"), or every unit for text that is parsed again. */
export function formatDuration(ms: number, precision: 'short' | 'exact' = 'short'): string {
  const parts: string[] = [];
  let rest = Math.max(0, Math.round(ms));
  for (const [unit, size] of UNITS) {
    if (rest >= size) parts.push(`${Math.floor(rest / size)}${unit}`);
    rest %= size;
  }
  if (precision === 'short') return parts.slice(0, 2).join(' ') || '0s';
  return [...parts, ...(rest ? [`${rest}ms`] : [])].join(' ');
}

/** A short, stable name for a text. It needs no node:crypto, which costs a hook a third of its time. */
export function shortHash(text: string): string {
  let high = 0x811c9dc5;
  let low = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    high = Math.imul(high ^ unit, 0x01000193);
    low = Math.imul((low ^ unit) + (high >>> 15), 0x5bd1e995);
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}

/** A commit's id as people are shown it. */
export const shortCommit = (id: string): string => id.slice(0, 10);
