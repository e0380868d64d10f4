import type { ComponentChildren } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import uPlot from 'uplot';
import type { Line } from '../api.ts';
import { formatClock, formatDay, formatMoment } from './format.ts';

const HEIGHT = 124;
/** Any shorter, and several ticks would name the same second. */
const LEAST_SPAN_MS = 20_000;
/** Over a longer span, no chart is wide enough for ticks less than a minute apart. */
const SECONDS_SHOWN_MS = 10 * 60_000;
const PALETTE = ['busy', 'violet', 'warn', 'good', 'bad', 'quiet'];
const WHOLE_STEPS = Array.from({ length: 12 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();
const darkness = matchMedia('(prefers-color-scheme: dark)');

interface Props {
  title: string;
  lines: Line[];
  /** The span of time. Each line keeps its last value to the end of it. */
  from: number;
  until: number;
  colour: string;
  format(value: number): string;
  isWhole?: boolean;
  ceiling?: number;
  children: ComponentChildren;
}

const colourOf = ({ colour }: Props, index: number) =>
  [colour, ...PALETTE.filter((name) => name !== colour)][index % PALETTE.length];

/** A little past the span, so that a value which has only just changed has a width. */
const endOf = ({ from, until }: Props) => Math.max(from + LEAST_SPAN_MS, until + (until - from) * 0.03);

function formatTick(at: number, step: number): string {
  if (at === new Date(at).setHours(0, 0, 0, 0)) return formatDay(at);
  return step < 60_000 ? new Date(at).toLocaleTimeString() : formatClock(at);
}

/** Wide enough for any digit of the axes' font. */
const CHARACTER_PX = 7;
const widthOf = (labels: string[]) => Math.max(0, ...labels.map(({ length }) => length)) * CHARACTER_PX;

/** The room that a time needs: more with seconds, and more where the language adds AM and PM. */
function tickSpace(from: number, until: number): number {
  const lateEvening = new Date(from).setHours(22, 22, 22);
  return widthOf([formatTick(lateEvening, until - from < SECONDS_SHOWN_MS ? 0 : 60_000)]) + 20;
}

/** One column of times, and for each line its value at every one of them. */
function align(lines: Line[], until: number): [number[], ...(number | null)[][]] {
  const times = [...new Set([...lines.flatMap(({ points }) => points.map(([at]) => at)), until])].sort((a, b) => a - b);
  const columns = lines.map(({ points }) => {
    const values = new Map(points);
    let last: number | null = null;
    return times.map((at) => {
      last = values.get(at) ?? last;
      return last;
    });
  });
  return [times, ...columns];
}

function optionsFor(props: () => Props, element: HTMLElement, onPoint: (index?: number) => void): uPlot.Options {
  const style = getComputedStyle(element);
  // Read at each drawing, so that the canvas follows the page into dark mode.
  const ink =
    (name = '', alpha = '') =>
    () =>
      style.getPropertyValue(`--${name}`) + alpha;
  const axis = { stroke: ink('dim'), font: `11px ${style.fontFamily}`, ticks: { show: false }, gap: 4 };
  const { lines, isWhole, format } = props();
  return {
    width: element.clientWidth,
    height: HEIGHT,
    ms: 1,
    padding: [8, 30, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? undefined)] },
    scales: {
      x: { range: () => [props().from, endOf(props())] },
      y: { range: (_plot, min, max) => [Math.min(0, min), props().ceiling ?? (max > 0 ? max * 1.1 : 1)] },
    },
    axes: [
      {
        ...axis,
        size: 22,
        space: (_plot, _axis, from, until) => tickSpace(from, until),
        grid: { show: false },
        values: (_plot, times, _axis, _space, step) => times.map((at) => formatTick(at, step)),
      },
      {
        ...axis,
        size: (_plot, labels) => Math.max(48, widthOf(labels ?? []) + 10),
        space: 24,
        grid: { stroke: ink('line'), width: 1 },
        values: (_plot, values) => values.map(format),
        ...(isWhole && { incrs: WHOLE_STEPS }),
      },
    ],
    series: [
      {},
      ...lines.map((_line, index) => ({
        stroke: ink(colourOf(props(), index)),
        fill: index === 0 ? ink(colourOf(props(), 0), '1a') : undefined,
        width: 2,
        points: { show: false },
        paths: uPlot.paths.stepped?.({ align: 1 }),
      })),
    ],
  };
}

export function Chart(props: Props) {
  const { title, lines, format, children } = props;
  const until = endOf(props);
  const element = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | undefined>(undefined);
  const data = useMemo(() => align(lines, until), [lines, until]);
  const latest = useRef({ props, data });
  latest.current = { props, data };
  const [pointed, setPointed] = useState<number>();

  useEffect(() => {
    const holder = element.current;
    if (!holder) return;
    const made = new uPlot(
      optionsFor(() => latest.current.props, holder, setPointed),
      latest.current.data,
      holder,
    );
    plot.current = made;
    const resizing = new ResizeObserver(() => made.setSize({ width: holder.clientWidth, height: HEIGHT }));
    const repaint = () => made.redraw();
    resizing.observe(holder);
    darkness.addEventListener('change', repaint);
    return () => {
      resizing.disconnect();
      darkness.removeEventListener('change', repaint);
      made.destroy();
    };
  }, [lines.length]);
  useEffect(() => plot.current?.setData(data), [data]);

  const [times, ...columns] = data;
  const pointedAt = times[pointed ?? -1];
  const valuesAt = (index: number) =>
    columns
      .flatMap((column) => column[index] ?? [])
      .map(format)
      .join(' / ');
  return (
    <figure class="card chart" aria-label={title}>
      <figcaption>
        <h2>{title}</h2>
        <p>
          {pointedAt === undefined ? (
            children
          ) : (
            <>
              <strong>{valuesAt(pointed ?? 0)}</strong>{' '}
              <span class="dim">{formatMoment(Math.min(pointedAt, props.until))}</span>
            </>
          )}
        </p>
      </figcaption>
      <div ref={element} class="plot" aria-hidden="true" />
      {lines.length > 1 && (
        <p class="facts">
          {lines.map(({ label }, index) => (
            <span key={label} class={`key ${colourOf(props, index)}`}>
              {label}
            </span>
          ))}
        </p>
      )}
    </figure>
  );
}
