import { type Parsed, parseCommand } from '../../client/commands/parse.ts';
import { runSlash, type SlashAnswer, slashFailure } from '../../client/commands/slash.ts';
import { slashArguments } from '../../client/commands/slash-line.ts';
import { refused } from '../../shared/errors.ts';
import { plain } from '../../shared/text.ts';
import type { Context } from './api.ts';
import { markBranch } from './branches.ts';
import { completionsFor } from './completions.ts';
import { startTurn } from './context.ts';
import { isHeadless, type Link } from './link.ts';

function parse(line: string, session: string): Parsed | undefined {
  try {
    return parseCommand('/goal', slashArguments(line, session));
  } catch {
    // `runSlash` says what is wrong with it.
    return undefined;
  }
}

async function confirm(link: Link, ctx: Context, question: string): Promise<boolean> {
  const lines = plain(question).split('\n');
  const title = lines.pop() ?? '';
  return ctx.ui.confirm(title, link.present(ctx, lines.join('\n')));
}

/** Typing a command confirms it, except for an import: the user has not yet seen what goald read from the document. */
const refuseUnseen = (question: string) =>
  Promise.reject(refused(`${question}\nPi cannot ask in this mode. Add --yes to confirm.`));

async function answer(link: Link, ctx: Context, line: string): Promise<SlashAnswer> {
  const session = link.session(ctx);
  const { command, flags = {} } = parse(line, session.id) ?? {};
  if (command?.name !== 'edit' || flags.help) {
    const headless = command?.name === 'import' ? refuseUnseen : undefined;
    let hasDeclined = false;
    const ask = async (question: string) => {
      hasDeclined = !(await confirm(link, ctx, question));
      if (hasDeclined) throw refused('Nothing was changed.');
    };
    const reply = await runSlash(session, line, ctx.hasUI ? ask : headless);
    // The user's own "no" is not shown as an error.
    return hasDeclined ? { ...reply, failed: false } : reply;
  }
  const { editInPi } = await import('./dialogs.ts');
  return editInPi(link, ctx, flags).catch(slashFailure);
}

function show(link: Link, ctx: Context, { text, prompt, failed }: SlashAnswer, notice?: string): void {
  if (failed) {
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
      const { notice } = await link.exchange(ctx, {
        type: 'prompt',
        human: true,
        headless: isHeadless(ctx),
        text: '/goal',
      });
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
