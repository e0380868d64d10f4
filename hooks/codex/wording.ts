import { withDollarCommand } from '../dollar-command.ts';

// goald's words, as they must read in Codex, where /goal is the host's own and the shell cannot reach the daemon.

/** MCP tools are not in the model's list until it searches for them. */
const TOOLS_NOTE =
  "Codex's sandbox keeps goalctl from goald. Use these MCP tools in its place (server goald; find them by tool search): " +
  'get_goal, check_goal, update_progress, complete_goal, snooze_goal, block_goal, propose_goal. ' +
  "The user's commands start with $goal here: /goal is Codex's own.";

const SHORT_NOTE = "In place of goalctl, use goald's MCP tools, such as block_goal.";

const withNote = (note: string) => (text: string) =>
  text.includes('goalctl') ? `${withDollarCommand(text)}\n${note}` : withDollarCommand(text);

export const asContext = withNote(TOOLS_NOTE);
export const asReason = withNote(SHORT_NOTE);
