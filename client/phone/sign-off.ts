import type { Result } from '../../shared/rpc/methods.ts';
import { clip, oneLine, plural, shortHash } from '../../shared/text.ts';
import { call } from '../connection/client.ts';
import { newTestLines } from '../terminal/criteria-view.ts';
import type { Found } from './projects.ts';

const LISTED = 12;

/** What awaits the user's review. The diff itself stays on this machine. */
export interface SignOff {
  text: string;
  /** The ids that `goal.reject` takes. */
  items: string[];
  /** Changes with any file of the work. */
  work: string;
}

function section(title: string, lines: string[], most = lines.length): string[] {
  const more = lines.length > most ? [`and ${lines.length - most} more`] : [];
  return lines.length > 0
    ? [[title, ...lines.slice(0, most).map((line) => `• ${oneLine(line)}`), ...more].join('\n')]
    : [];
}

function reviewText({ goal }: Found, { claims, findings, reason }: Result<'goal.review'>): string {
  const { changed_files: files, changed_file_count: count } = goal;
  const found = findings.map(({ path, detail }) => `${path}: ${detail}`);
  return [
    ...section(
      'Claims',
      claims.map(({ id, description, claim }) => `${description} (${id}): ${clip(claim?.evidence ?? '', 600)}`),
    ),
    ...section('Findings (tests)', found),
    ...(found.length > 0 ? [`The agent's reason: ${reason ? clip(oneLine(reason), 600) : 'none given'}`] : []),
    ...section('New tests', newTestLines(goal), LISTED),
    ...section(`${plural(count ?? 0, 'file')} changed`, files ?? [], LISTED),
  ].join('\n\n');
}

export async function readSignOff(found: Found): Promise<SignOff> {
  const session = found.goal.session ?? undefined;
  const review = await call(found.connection, 'goal.review', { session, work_diff: true });
  const { claims, findings, diff, work_diff } = review;
  return {
    text: reviewText(found, review),
    items: [...claims.map(({ id }) => id), ...(findings.length > 0 ? ['tests'] : [])],
    work: shortHash(JSON.stringify([findings, diff, work_diff])),
  };
}
