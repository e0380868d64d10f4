import { type ModelContext, readModelContext } from '../../client/connection/model-context.ts';
import { shortHash } from '../../shared/text.ts';
import type { Context, Entry, Hidden, Message } from './api.ts';
import type { Link } from './link.ts';

// While the goal's terms stay the same, the conversation is only ever added to, which keeps the prompt cache.
// When they change, so does the system prompt, and all that was said under the old terms goes with it.

const SECTION = 'goald';
/** Starts or continues the work. */
const PROMPT = 'goald-prompt';
const NEWS = 'goald-news';
const STATUS = 'goald-status';
const WITHDRAWN = "goald's automatic message about an earlier state of the goal, which no longer applies.";

/** With no terms, the message is about no goal and never goes stale. */
const hidden = (customType: string, content: string, terms: string | null): Hidden => ({
  customType,
  content,
  display: false,
  details: { terms: terms && shortHash(terms) },
});

function isStale({ customType, details }: Entry | Message, terms: string | null): boolean {
  const under = customType?.startsWith('goald-') && (details as Hidden['details'] | undefined)?.terms;
  return !!under && under !== (terms && shortHash(terms));
}

/** Where the goal stands, unless the last word on that since any compaction says the same. */
function statusAfter(said: (Entry | Message)[], { terms, standing }: ModelContext): Hidden[] {
  const last = said.findLast(
    (each) => ('type' in each && each.type === 'compaction') || (each.customType === STATUS && !isStale(each, terms)),
  );
  return standing && last?.content !== standing ? [hidden(STATUS, standing, terms)] : [];
}

function updates(link: Link, ctx: Context, now: ModelContext): Hidden[] {
  const news = link.news.splice(0).join('\n');
  return [...(news ? [hidden(NEWS, news, now.terms)] : []), ...statusAfter(ctx.sessionManager.getBranch(), now)];
}

/** What to add at a boundary: the news, where the goal stands, and last the prompt to go on. */
export async function hiddenEntries(link: Link, ctx: Context, prompt?: string) {
  const now = await readModelContext(link.connection(ctx));
  const messages = [...updates(link, ctx, now), ...(prompt ? [hidden(PROMPT, prompt, now.terms)] : [])];
  return messages.map((message) => ({ type: 'custom_message' as const, ...message }));
}

/** Starts a turn, or queues one behind the work in hand. */
export async function startTurn(link: Link, ctx: Context, prompt: string): Promise<void> {
  const { terms } = await readModelContext(link.connection(ctx));
  link.pi.sendMessage(hidden(PROMPT, prompt, terms), { triggerTurn: true, deliverAs: 'followUp' });
}

const sectionOf = (terms: string) => `<${SECTION}>\n${terms}\n</${SECTION}>`;

function freshen(message: Message, index: number, terms: string | null): Message[] {
  if (message.role === 'system' && (index === 0 || (message.sections && SECTION in message.sections))) {
    const { [SECTION]: _earlier, ...sections } = message.sections ?? {};
    if (index === 0) return [{ ...message, sections: { ...sections, ...(terms && { [SECTION]: sectionOf(terms) }) } }];
    const saysMore = Object.keys(sections).length > 0 || message.content || 'toolsAdded' in message;
    return saysMore || 'toolsRemoved' in message ? [{ ...message, sections }] : [];
  }
  if (!isStale(message, terms)) return [message];
  // Some providers refuse two answers in a row.
  return message.customType === PROMPT ? [{ ...message, content: WITHDRAWN }] : [];
}

export function keepModelInformed(link: Link): void {
  const { pi } = link;

  // An extension that replaces the whole system prompt overrules `context_with_system`, but builds on this.
  pi.on('before_agent_start', async ({ systemPromptOptions: prompt }, ctx) => {
    const now = await readModelContext(link.connection(ctx));
    if (now.terms) prompt.sections[SECTION] = now.terms;
    if (now.terms && prompt.forceSystemPrompt) prompt.forceSystemPrompt += `\n\n${sectionOf(now.terms)}`;
    return { message: statusAfter(ctx.sessionManager.getBranch(), now)[0] };
  });
  pi.on('before_agent_start', async (_event, ctx) => {
    const news = link.news.splice(0).join('\n');
    return news ? { message: hidden(NEWS, news, (await readModelContext(link.connection(ctx))).terms) } : undefined;
  });

  pi.on('turn_end', async ({ entries, toolResults }, ctx) =>
    toolResults.length > 0 ? { entries: [...entries, ...(await hiddenEntries(link, ctx))] } : undefined,
  );

  pi.on('context_with_system', async (event, ctx) => {
    const now = await readModelContext(link.connection(ctx));
    const messages = event.messages.flatMap((message, index) => freshen(message, index, now.terms));
    // Only just after a compaction or a change. The next boundary stores it.
    const missing = statusAfter(messages, now).map((status) => ({ role: 'custom', timestamp: Date.now(), ...status }));
    return { messages: [...messages, ...missing] };
  });
}
