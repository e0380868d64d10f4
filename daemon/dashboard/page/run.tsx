import { plain } from '../../../shared/text.ts';
import type { RunRow } from '../api.ts';
import { Press, useSecondLook } from './controls.tsx';
import { Badge, Banner, Card } from './parts.tsx';
import { isMergeable, reasonOf, runLabel, terminalStep } from './run-labels.ts';

/** What went wrong beside the work, where the work went, and what only a terminal can do. */
export function RunRemarks({ run }: { run: RunRow }) {
  const command = terminalStep(run);
  return (
    <>
      {run.problem && <p class="prose">{plain(run.problem)}</p>}
      {run.pull_request && <p class="dim">Pull request: {plain(run.pull_request)}</p>}
      {command && (
        <p class="dim">
          To carry on, type <code>{command}</code>
        </p>
      )}
    </>
  );
}

export function RunWithoutGoal({ run }: { run: RunRow }) {
  const { tone, text } = runLabel(run);
  return (
    <section class="card summary" aria-label="Goal">
      <p class="facts">
        <Badge tone={tone}>{text}</Badge> <span>run {run.id}</span>
      </p>
      <h1>{plain(run.statement)}</h1>
      <Banner tone={tone}>
        <p class="prose">{plain(reasonOf(run))}</p>
        <RunRemarks run={run} />
      </Banner>
    </section>
  );
}

/** `isRead`: the page shows the diff of this very commit. */
export function Merge({ run, branch, isRead }: { run: RunRow; branch: string | null; isRead: boolean }) {
  const { id, commit } = run;
  const { isHeld, notice } = useSecondLook(isRead && isMergeable(run) ? `${commit} ${branch}` : undefined);
  if (!isMergeable(run) || !commit) return null;
  return (
    <Card title="Ready to merge" tone="good">
      <div class="stack">
        <p class="dim">
          {branch
            ? 'goald merges in a scratch copy and runs the checks there. Your branch moves only if they pass.'
            : 'Check out the branch to merge into.'}
        </p>
        {notice}
        {branch && (
          <div class="buttons">
            <Press button={{ name: 'merge', run: id, commit, branch }} look="primary" isHeld={isHeld} busy="Merging…">
              Merge into {plain(branch)}
            </Press>
          </div>
        )}
      </div>
    </Card>
  );
}
