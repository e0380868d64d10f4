import { REVIEW } from '../../../shared/goal/limits.ts';
import type { Review } from '../../../shared/goal/schema.ts';
import { classify } from '../../../shared/hosts/api-error.ts';
import { type ReviewEnd, verdictSchema } from '../../../shared/rpc/review-job.ts';
import { clip, oneLine } from '../../../shared/text.ts';
import type { Runtime } from '../../runtime/runtime.ts';

export type Answer = Pick<Review, 'outcome' | 'concerns' | 'reason' | 'resets_at'>;

export const skipped = (reason: string): Answer => ({ outcome: 'skipped', concerns: [], reason, resets_at: null });

const STARTS_TRIED = 200;

/** The JSON object that ends the answer. A model may put prose before it, and a code fence round it. */
function lastVerdict(answer: string) {
  const end = answer.lastIndexOf('}') + 1;
  for (const { index } of [...answer.matchAll(/\{\s*"/g)].slice(-STARTS_TRIED)) {
    try {
      return verdictSchema.safeParse(JSON.parse(answer.slice(index, end))).data;
    } catch {
      // The object starts later.
    }
  }
  return undefined;
}

/** What a reviewer's last words or its error come to, with secrets masked. */
export async function readAnswer({ secrets, clock, paths }: Runtime, end: ReviewEnd, folder: string): Promise<Answer> {
  const line = async (text: string, maxBytes: number) => clip(oneLine(await secrets.mask(text)), maxBytes);
  const verdict = lastVerdict(end.answer);
  const raised = verdict?.concerns?.slice(0, REVIEW.concerns) ?? [];
  // An objection stands even if its command then exits with an error, as linters do.
  if (end.error && raised.length === 0) {
    const { resets_at } = classify(end.error, clock.now());
    return { ...skipped(`the reviewer failed: ${await line(end.error.detail, 400)}`), resets_at };
  }
  if (!verdict) {
    const said = await line(end.answer, 200);
    return skipped(said ? `the reviewer's answer was not understood: "${said}"` : 'the reviewer gave no answer');
  }
  const concerns: Answer['concerns'] = [];
  for (const { path, line: number, reason } of raised) {
    const inProject = path.replace(`${folder}/`, '').replace(`${paths.root}/`, '').replace(/^\.\//, '');
    concerns.push({
      path: (await line(inProject, 300)) || '.',
      line: number ?? undefined,
      reason: await line(reason, 600),
    });
  }
  return { outcome: concerns.length > 0 ? 'concerns' : 'ok', concerns, reason: null, resets_at: null };
}
