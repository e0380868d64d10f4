import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';
import { plain } from '../../../shared/text.ts';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'quiet';

interface Parent {
  children: ComponentChildren;
}

export function Card({
  title,
  aside,
  tone,
  children,
}: Parent & { title: string; aside?: ComponentChildren; tone?: Tone }) {
  const id = useId();
  return (
    <section class={`card ${tone ? `urgent ${tone}` : ''}`} aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {aside && <div class="aside">{aside}</div>}
      </header>
      {children}
    </section>
  );
}

export const Badge = ({ tone, children }: Parent & { tone: Tone }) => <span class={`badge ${tone}`}>{children}</span>;

const GLYPHS: Record<Tone, string> = {
  good: 'm6 10.3 2.8 2.8L14 7.4',
  bad: 'm7 7 6 6m0-6-6 6',
  warn: 'M10 5.8v4.8m0 3.3v.2',
  busy: 'M10 6v4.2l2.6 1.6',
  quiet: '',
};

/** Its shape tells the tones apart as well as its colour. The words beside it say the same. */
export const Mark = ({ tone }: { tone: Tone }) => (
  <svg class={`mark ${tone}`} viewBox="0 0 20 20" aria-hidden="true">
    <circle cx="10" cy="10" r="9" />
    <path d={GLYPHS[tone]} />
  </svg>
);

export const Banner = ({ tone, action, children }: Parent & { tone: Tone; action?: ComponentChildren }) => (
  <div class={`banner ${tone}`}>
    <Mark tone={tone} />
    <div>{children}</div>
    {action}
  </div>
);

/** Text as a program wrote it. It takes the focus so that the keyboard can scroll it. */
export const Output = ({ label, children }: Parent & { label: string }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable
  <section class="output" aria-label={label} tabIndex={0}>
    <pre>{typeof children === 'string' ? plain(children) : children}</pre>
  </section>
);

export function Stat({ label, value, of, children }: Partial<Parent> & { label: string; value: string; of?: string }) {
  return (
    <div class="stat">
      <dt>{label}</dt>
      <dd>
        <strong>{value}</strong> {of && <span class="dim">{of}</span>}
        {children}
      </dd>
    </div>
  );
}
