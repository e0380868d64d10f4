import { clip } from '../../text.ts';
import { classify, type Line } from './classify.ts';
import { failureLines } from './failure-lines.ts';
import { roleOf } from './line-roles.ts';

/** A cause with the lines that explain it. A lower rank is shown first. */
type Failure = { rank: number; lines: Line[] };

const MAX_LINES = 50_000;
const MAX_LINE_BYTES = 200;
const MAX_DETAILS = 6;
/** How many lines after a cause may still be about it. */
const REACH = 25;
/** Lists of failed tests that pytest, Vitest, Jest and cargo print besides the failures themselves. */
const NAMED_AGAIN = /^(?:FAILED \S+::|[×✕] |test \S+ \.\.\. )/;
const RANK = { underHeading: 0, alone: 1, warning: 2, inAside: 3 };

/** Keeps a flood of short lines from holding up the daemon. */
const bothEnds = (texts: string[]) =>
  texts.length > MAX_LINES ? [...texts.slice(0, MAX_LINES / 2), ...texts.slice(-MAX_LINES / 2)] : texts;

function explanationOf(cause: Line, lines: Line[]): Line[] {
  const details: Line[] = [];
  let place: Line | undefined;
  for (let index = cause.index + 1; index <= cause.index + REACH; index++) {
    const line = lines[index];
    if (!line || !['noise', 'detail', 'place', 'other'].includes(line.role)) break;
    const continuesCause = index === cause.index + 1 && /(?::|\|-)$/.test(cause.text) && line.role === 'other';
    if (line.role === 'place') place ??= line;
    else if ((line.role === 'detail' || continuesCause) && details.length < MAX_DETAILS) details.push(line);
  }
  // Python and TAP give the place before the cause.
  const before = lines.slice(Math.max(0, cause.index - 3), cause.index);
  place ??= before.findLast(({ role, text }) => role === 'place' && /^(?:File "|location: )/.test(text));
  return place ? [place, ...details] : details;
}

function failuresIn(lines: Line[]): Failure[] {
  const failures = new Map<string, Failure>();
  let section: Line | undefined;
  for (const line of lines) {
    if (line.role === 'heading' || line.role === 'aside') section = line;
    // Bun names a test after its output, not before.
    if (line.role === 'summary' || /^\((?:pass|fail)\) /.test(line.text)) section = undefined;
    if (line.role !== 'cause' && line.role !== 'warning') continue;
    const heading = section?.role === 'heading' ? [section] : [];
    const sectionRank = section ? (section.role === 'heading' ? RANK.underHeading : RANK.inAside) : RANK.alone;
    const rank = line.role === 'warning' ? Math.max(RANK.warning, sectionRank) : sectionRank;
    const explanation = explanationOf(line, lines);
    // Some runners print each failure twice.
    const key = [line, ...explanation].map(({ text }) => text).join('\n');
    if ((failures.get(key)?.rank ?? Number.POSITIVE_INFINITY) > rank) {
      failures.set(key, { rank, lines: [...heading, line, ...explanation] });
    }
  }
  return [...failures.values()];
}

/** Drops the rules and timings that runners decorate a line with. */
const undecorated = (text: string) =>
  text
    .replace(/^[=_]{3,} (.*) [=_]{3,}$/, '$1')
    .replace(/^\d+\/\d+ (Test +#.*?) ?\.*(\*\*\*.*?) +[\d.]+ sec$/, '$1 $2')
    .replace(/ \(?\d+(?:\.\d+)? ?m?s\)?$(?<! in \S+)/, (timing) => (roleOf(text) === 'heading' ? '' : timing))
    .replace(/[\s\p{Cc}]+/gu, ' ');

/** Takes lines in order of worth until one does not fit, and gives them back in the order they were printed. */
function fitted(wanted: Line[], maxBytes: number): string {
  if (maxBytes <= Buffer.byteLength('…')) return '';
  const chosen = new Map<number, string>();
  const said = new Set<string>();
  let left = maxBytes + 1;
  for (const line of wanted) {
    if (chosen.has(line.index) || said.has(line.text)) continue;
    const text = clip(undecorated(line.text), Math.min(MAX_LINE_BYTES, maxBytes));
    if (line.role === 'heading' && said.has(text)) continue;
    left -= Buffer.byteLength(text) + 1;
    if (left < 0) break;
    chosen.set(line.index, text);
    if (line.role !== 'detail') said.add(text).add(line.text);
  }
  return [...chosen]
    .sort(([a], [b]) => a - b)
    .map(([, text]) => text)
    .join('\n');
}

/** The few lines of a failed check's output that best say why it failed, or else its last lines. */
export function tellingLines(output: string, maxBytes: number): string {
  const lines = classify(bothEnds(failureLines(output)));
  const failures = failuresIn(lines);
  const headings = lines.filter(({ role }) => role === 'heading');
  const summary = lines.filter(({ role }) => role === 'summary').slice(-1);
  const best = failures.reduce((rank, failure) => Math.min(rank, failure.rank), RANK.inAside);
  const worthShowing = failures
    .filter(({ rank }) => rank <= Math.max(best, RANK.alone))
    .sort((a, b) => a.rank - b.rank);
  const useful = lines.filter(({ role }) => role !== 'noise');
  const tail = (useful.length > 0 ? useful : lines).toReversed();
  const causes = worthShowing.flatMap((failure) => failure.lines);
  if (best <= RANK.alone) {
    const unexplained = headings.filter(({ text }) => best !== RANK.underHeading || !NAMED_AGAIN.test(text));
    const ending = summary.length > 0 || best === RANK.underHeading ? summary : tail.slice(0, 1);
    return fitted([...ending, ...causes, ...unexplained], maxBytes);
  }
  // Nothing is clearly the cause, so the end of the output matters as much as anything picked out.
  return fitted([...summary, ...tail.slice(0, 2), ...headings.slice(0, 3), ...causes, ...tail], maxBytes);
}
