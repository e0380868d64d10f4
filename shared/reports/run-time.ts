/** Tools write the epoch, or 1980, when they have no time to give. */
const EARLIEST = Date.UTC(2001, 0, 1);
const CLOCK_SLACK_MS = 2000;
const ZONELESS = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:\.\d+)?)$/;
const ZONED = /\d\d:\d\d:\d\d(?:\.\d+)? ?(?:Z|GMT|UTC|[+-]\d\d:?\d\d)$/;

function readingsOf(stamp: string): number[] {
  if (/^\d{10}(\.\d+)?$/.test(stamp)) return [Number(stamp) * 1000];
  if (/^\d{13}$/.test(stamp)) return [Number(stamp)];
  const [, day, time] = ZONELESS.exec(stamp) ?? [];
  if (day) return [Date.parse(`${day}T${time}`), Date.parse(`${day}T${time}Z`)];
  return ZONED.test(stamp) ? [Date.parse(stamp)] : [];
}

/**
 * The latest moment that a stamp can mean, so that a fresh report never looks stale: one with no zone may be local
 * time or UTC, and one in whole seconds was rounded down. A run cannot have started after its report was written.
 */
export function latestMeaning(stamp: string, writtenAt: number): number | undefined {
  const plausible = readingsOf(stamp.trim()).filter((time) => time >= EARLIEST && time <= writtenAt + CLOCK_SLACK_MS);
  if (plausible.length === 0) return undefined;
  const latest = Math.max(...plausible);
  return latest % 1000 === 0 ? latest + 999 : latest;
}
