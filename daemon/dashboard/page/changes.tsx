import { useState } from 'preact/hooks';
import { plain, plural } from '../../../shared/text.ts';
import type { Diff } from '../api.ts';
import type { Reading } from './daemon.ts';
import { Card, Output } from './parts.tsx';

/** Files start open until this many lines are. */
const OPEN_LINES = 400;

function kindOf(line: string): string | undefined {
  if (/^(--- a\/|\+\+\+ b\/|(---|\+\+\+) \/dev\/null)/.test(line)) return 'file';
  return { '+': 'added', '-': 'removed', '@': 'hunk' }[line.charAt(0)];
}

export const linesOf = (patch: string): string[] => plain(patch).replace(/\n$/, '').split('\n');

export const Patch = ({ label, lines }: { label: string; lines: string[] }) => (
  <Output label={label}>
    {lines.map((line, number) => (
      <span key={number} class={kindOf(line)}>{`${line}\n`}</span>
    ))}
  </Output>
);

function File({ path, lines, startsOpen }: { path: string; lines: string[]; startsOpen: boolean }) {
  const [isOpen, setOpen] = useState(startsOpen);
  const [from, to, ...body] = lines;
  const count = (sign: string) => body.filter((line) => line.startsWith(sign)).length;
  const remark = from === '--- /dev/null' ? 'new' : to === '+++ /dev/null' && 'deleted';
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <span>
          <code>{plain(path)}</code> {remark && <span class="dim">{remark}</span>}
        </span>
        <span class="count good">+{count('+')}</span>
        <span class="count bad">−{count('-')}</span>
      </summary>
      <div>{isOpen && <Patch label={plain(path)} lines={body} />}</div>
    </details>
  );
}

/** The work, file by file. */
export function Changes({ diff: { answer, error } }: { diff: Reading<Diff> }) {
  const files = (answer?.files ?? []).map(({ path, patch }) => ({ path, lines: linesOf(patch) }));
  const [cut, ...rest] = answer?.left_out ?? [];
  let lineCount = 0;
  return (
    <Card title="Changes" aside={files.length > 0 && `${answer?.span} · ${plural(files.length + rest.length, 'file')}`}>
      {error && <p class="dim">{plain(error)}</p>}
      {!answer && !error && <p class="dim">Comparing the files…</p>}
      {answer && files.length === 0 && <p class="dim">{answer.files ? 'No file has changed.' : answer.span}</p>}
      {files.map(({ path, lines }) => {
        lineCount += lines.length;
        return <File key={path} path={path} lines={lines} startsOpen={lineCount <= OPEN_LINES} />;
      })}
      {cut && (
        <p class="dim">
          The diff is too large, and is cut in <code>{plain(cut)}</code>.{' '}
          {rest.length > 0 && `Also changed: ${plain(rest.join(', '))}`}
        </p>
      )}
    </Card>
  );
}
