/** Whether a text names one of goald's bundles, as whatever `init` wrote to connect a host does. */
export const namesBundle = (text: string): boolean => /(goald-hook|goalctl|(pi|opencode)-plugin)\.cjs/.test(text);

/** The argument that makes `goald-hook` wait in the background, to wake an idle Claude Code. */
export const CLAUDE_WAITER = 'claude-waiter';
