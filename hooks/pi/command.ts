import { type Parsed, parseCommand } from '../../client/commands/parse.ts';
import { runSlash, type SlashAnswer } from '../../client/commands/slash.ts';
import { slashArguments } from '../../client/commands/slash-line.ts';
import { messageOf, refused } from '../../shared/errors.ts';
import { plain } from '../../shared/text.ts';
import type { Context } from './api.ts';
import { markBranch } from './branches.ts';
import { completionsFor } from './completions.ts';
import { startTurn } from './context.ts';
import type { Link } from './link.ts';

const UNCHANGED = 'Nothing was changed.';

function parse(line: string, session: string): Parsed | undefined {
  try {
    return parseCommand('/goal', slashArguments(line, session));
  } catch {
    // `runSlash` says what is wrong with it.
    return undefined;
  }
}

async function confirm(link: Link, ctx: Context, question: string): Promise<void> {
  const lines = plain(question).split('\n');
  const title = lines.pop() ?? '';
  if (!(await ctx.ui.confirm(title, link.present(ctx, lines.join('\n'))))) throw refused(UNCHANGED);
}

/** Typing a command confirms it, but not what goald has made of a document that nobody has seen yet. */
const refuseUnseen = (question: string) =>
  Promise.reject(refused(`${question}\nPi cannot ask in this mode. Add --yes to confirm.`));

async function answer(link: Link, ctx: Context, line: string): Promise<SlashAnswer> {
  const session = link.session(ctx);
  const { command, flags = {} } = parse(line, session.id) ?? {};
  if (command?.name !== 'edit' || flags.help) {
    const headless = command?.name === 'import' ? refuseUnseen : undefined;
    return runSlash(session, line, ctx.hasUI ? (question) => confirm(link, ctx, question) : headless);
  }
  const { editInPi } = await import('./dialogs.ts');
  return editInPi(link, ctx, flags).catch((error) => ({
    text: messageOf(error).replace('`goalctl set', '`/goal set'),
    failed: true,
  }));
}

function show(link: Link, ctx: Context, { text, prompt, failed }: SlashAnswer, notice?: string): void {
  if (failed && text !== UNCHANGED) {
    link.tell(ctx, notice);
    link.tell(ctx, text, 'error');
    if (!ctx.hasUI) link.around.fail();
  } else if (ctx.mode === 'print' && !prompt) {
    link.tell(ctx, notice);
    link.around.out(`${text}\n`);
  } else {
    // In one piece, since each notice takes the place of the one before.
    link.tell(ctx, [notice, text].filter(Boolean).join('\n\n'));
  }
}

export function offerCommand(link: Link): void {
  link.pi.registerCommand('goal', {
    description: 'Set a goal that checks must prove, or see and steer it',
    getArgumentCompletions: completionsFor,

    // It does not wait for the agent: a pause must work at once, and the daemon puts changes in order.
    async handler(line, ctx) {
      const { notice } = await link.exchange(ctx, { type: 'prompt', human: true, text: '/goal' });
      const { text, prompt, failed } = await answer(link, ctx, line);
      await markBranch(link, ctx);
      show(link, ctx, { text, prompt, failed }, notice);
      if (!prompt) return;
      await startTurn(link, ctx, prompt);
      // With no UI, Pi exits as soon as this returns.
      if (!ctx.hasUI) await ctx.waitForIdle();
    },
  });
}
