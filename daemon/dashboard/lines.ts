import type { Line } from './api.ts';

type Point = Line['points'][number];

const MAX_POINTS = 1_500;
const SPANS = 250;

/** Keeps the first point, and of each span of time the lowest, highest and last, so that no spike is lost. */
function thin(points: Point[]): Point[] {
  const times = points.map(([at]) => at);
  const from = Math.min(...times);
  const width = (Math.max(...times) - from + 1) / SPANS;
  const spans = new Map<number, { low: Point; high: Point; last: Point }>();
  for (const point of points) {
    const span = Math.floor((point[0] - from) / width);
    const { low = point, high = point } = spans.get(span) ?? {};
    spans.set(span, { low: point[1] < low[1] ? point : low, high: point[1] > high[1] ? point : high, last: point });
  }
  const kept = new Set([...spans.values()].flatMap((span) => Object.values(span)));
  return points.filter((point, index) => index === 0 || kept.has(point));
}

/** Adds a value to the line of that label. However long a goal runs, a line stays small. */
export function plot(lines: Line[], label: string, at: number, value: number | undefined): void {
  if (value === undefined) return;
  const line = lines.find((each) => each.label === label);
  if (!line) lines.push({ label, points: [[at, value]] });
  else if (line.points.at(-1)?.[1] !== value && line.points.push([at, value]) > MAX_POINTS) {
    line.points = thin(line.points);
  }
}
