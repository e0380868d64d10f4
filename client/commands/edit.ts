import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { GoalError, isGoalError, messageOf, refused } from '../../shared/errors.ts';
import { describeDraft } from '../../shared/goal/describe.ts';
import { termsHash } from '../../shared/goal/drafts.ts';
import { requireMove } from '../../shared/goal/moves.ts';
import { isLive } from '../../shared/goal/queries.ts';
import { readTextFile } from '../../shared/project/json-file.ts';
import { readStatus } from '../connection/status.ts';
import { markdownOf, saveDraft, saveGoal } from '../edit/save.ts';
import { afterApproval } from './begin.ts';
import type { Context, Outcome, Run } from './command.ts';

async function runEditor({ connection: { env }, isLive: hasTerminal }: Context, file: string): Promise<string> {
  const editor = env.VISUAL || env.EDITOR || (hasTerminal ? 'vi' : undefined);
  if (!editor) throw refused('There is no terminal for an editor. Set EDITOR, or use `goalctl criterion add`.');
  // As git does it: the variable is a command line, and the file is its last argument.
  const [code] = await once(
    spawn('/bin/sh', ['-c', `${editor} "$@"`, editor, file], { env, stdio: 'inherit' }),
    'close',
  );
  if (code !== 0) throw refused(`The editor (${editor}) exited with ${code}, so nothing was changed.`);
  return readTextFile(file) ?? '';
}

export const edit: Run = async (context) => {
  const { connection, session, flags } = context;
  const status = await readStatus(connection, session);
  const draft = flags.draft || !isLive(status.goal) ? status.draft : null;
  if (flags.draft && !draft) throw refused('There is no draft to edit. Leave out --draft to edit the goal.');
  const goal = draft ?? requireMove(status.goal, 'change');
  const original = markdownOf(goal);
  const save = async (markdown: string): Promise<Outcome> => {
    // As in git, an emptied file calls it off.
    if (markdown === original || !markdown.trim()) return { text: 'Nothing was changed.', json: goal };
    if (!draft) return afterApproval(context, await saveGoal(connection, goal, markdown, flags.allow === true));
    const saved = await saveDraft(connection, draft, markdown);
    return { text: describeDraft(saved, 'terminal'), json: saved };
  };

  // Named for the terms that it started from, so that a failed edit is taken up again only while it still applies.
  const file = `${connection.paths.state}/edit-${termsHash({ ...goal, status: 'active' })}.md`;
  mkdirSync(connection.paths.state, { recursive: true, mode: 0o700 });
  if (!existsSync(file)) writeFileSync(file, original, { mode: 0o600 });
  for (;;) {
    const markdown = await runEditor(context, file);
    try {
      const outcome = await save(markdown);
      rmSync(file, { force: true });
      return outcome;
    } catch (error) {
      const kept = `${messageOf(error)}\nYour edit is kept in ${file}.`;
      const kind = isGoalError(error) ? error.kind : 'bad_input';
      const failure = new GoalError(kind, `${kept} \`goalctl edit\` opens it again; delete it to start afresh.`);
      if (!context.canAsk || flags.yes || kind !== 'bad_input') throw failure;
      const { confirm } = await import('../terminal/prompts.ts');
      await confirm(`${kept}\nEdit it again?`, true).catch(() => Promise.reject(failure));
    }
  }
};
