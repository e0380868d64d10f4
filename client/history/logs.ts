import { setTimeout as delay } from 'node:timers/promises';
import { badInput } from '../../shared/errors.ts';
import { readLines } from '../../shared/lines.ts';
import { logFile, logNumbers } from '../../shared/project/log-files.ts';
import { oneLine, plain } from '../../shared/text.ts';
import { type Run, textFlag } from '../commands/command.ts';
import type { Paint, Style } from '../terminal/paint.ts';
import { localTime } from './local-time.ts';

type Line = { time?: string; level?: number; msg?: string; err?: { stack?: unknown } } & Record<string, unknown>;

/** A file's number, and an offset in it. */
interface Position {
  number: number;
  offset: number;
}

const POLL_MS = 250;

/** pino's levels, 10 to 60. */
const LEVELS: [string, Style][] = [
  ['TRACE', 'dim'],
  ['DEBUG', 'dim'],
  ['INFO', 'cyan'],
  ['WARN', 'yellow'],
  ['ERROR', 'red'],
  ['FATAL', 'red'],
];

/** What is left of a torn line is shown as it is. */
function parseLine(text: string): Line {
  try {
    return text.startsWith('{') ? JSON.parse(text) : { msg: text };
  } catch {
    return { msg: text };
  }
}

function readable(
  { time = '', level = 0, msg = '', pid: _pid, span_id: _span, ...fields }: Line,
  paint: Paint,
): string {
  const [name, style] = LEVELS[level / 10 - 1] ?? ['?', 'dim'];
  const stack = typeof fields.err?.stack === 'string' ? fields.err.stack : undefined;
  const pairs = Object.entries(fields)
    .filter(([key, value]) => value !== null && value !== '' && !(stack && key === 'err'))
    .map(([key, value]) => {
      const isBare = typeof value === 'string' && /^[^\s"=]+$/.test(value);
      return `${paint('dim', `${oneLine(key)}=`)}${plain(isBare ? value : JSON.stringify(value))}`;
    });
  const head = [paint('dim', localTime(time)), paint(style, name.padEnd(5)), paint('bold', oneLine(String(msg)))];
  return [...head, ...pairs].join(' ') + (stack ? `\n${plain(stack).replace(/^/gm, '    ')}` : '');
}

/** The whole lines of one file from a position, which it moves. */
async function readOn(folder: string, position: Position): Promise<string[]> {
  const texts: string[][] = [];
  for await (const { lines, end } of readLines(logFile(folder, position.number), position.offset)) {
    texts.push(lines.map((line) => line.toString().trim()).filter(Boolean));
    position.offset = end;
  }
  return texts.flat();
}

async function latest(folder: string, count: number): Promise<{ texts: string[]; position: Position }> {
  const [newest = 1, ...older] = logNumbers(folder).reverse();
  const position = { number: newest, offset: 0 };
  let texts = await readOn(folder, position);
  for (const number of older) {
    if (texts.length < count) texts = [...(await readOn(folder, { number, offset: 0 })), ...texts];
  }
  return { texts: texts.slice(Math.max(0, texts.length - count)), position };
}

export const logs: Run = async ({ connection: { paths }, flags, io, paint }) => {
  const count = textFlag(flags, 'lines') ?? '50';
  if (!/^\d+$/.test(count)) throw badInput('--lines takes a whole number, such as --lines 200.');
  let { texts, position } = await latest(paths.logs, Number(count));
  if (!flags.follow || !io) {
    const lines = texts.map(parseLine);
    const none = position.offset === 0 && 'The daemon has logged nothing for this project yet.';
    return {
      text: lines.map((line) => readable(line, paint)).join('\n') || none || '',
      json: { folder: paths.logs, lines },
    };
  }
  const show = (line: Line) => `${flags.json ? JSON.stringify(line) : readable(line, paint)}\n`;
  while (!io.signal?.aborted) {
    if (texts.length > 0) io.out(texts.map(parseLine).map(show).join(''));
    else await delay(POLL_MS);
    // Listed first: once a later file exists, this one is complete.
    const next = logNumbers(paths.logs).find((number) => number > position.number);
    texts = await readOn(paths.logs, position);
    if (next) position = { number: next, offset: 0 };
  }
  return { text: '', json: undefined };
};
