import { existsSync } from 'node:fs';
import * as z from 'zod';
import { badInput, isGoalError, messageOf } from '../../shared/errors.ts';
import { cannotMove } from '../../shared/goal/moves.ts';
import { isLive, isWorker } from '../../shared/goal/queries.ts';
import type { Draft } from '../../shared/goal/schema.ts';
import { criterionTerms, goalTerms, parseInput, taskTerms } from '../../shared/goal/terms.ts';
import { briefing } from '../../shared/goal/wording/briefing.ts';
import { afterBlock } from '../../shared/goal/wording/replies.ts';
import { type MethodName, methods } from '../../shared/rpc/methods.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { BRIEF_SILENCE_MS, type Connection, call } from '../connection/client.ts';
import { logInvalidTransition } from '../connection/log.ts';
import { readStatus, statusFromFiles } from '../connection/status.ts';

export interface Tool {
  name: string;
  description: string;
  inputSchema: { type: 'object'; properties: Record<string, object>; required?: string[] };
  readOnly: boolean;
}

export interface ToolAnswer {
  text: string;
  /** `refused`: an expected denial, whose text says what to do. `error`: bad input, or a fault. */
  status: 'ok' | 'refused' | 'error';
  /** What propose_goal drafted, for a host that can ask the user at once. */
  draft?: Draft;
}

const optionalText = (hint: string) => z.string().optional().describe(hint);

/** Where a model is offered less than the method takes. The daemon validates the rest. */
const NARROWED: Partial<Record<MethodName, z.ZodRawShape>> = {
  'goal.propose': {
    statement: goalTerms.shape.statement,
    criteria: z
      .array(
        z.strictObject({
          description: criterionTerms.shape.description,
          verify_command: optionalText('must exit 0'),
          verify_pattern: optionalText('regex for its output'),
          verify_report: optionalText('JUnit, coverage or lint file'),
          verify_expect: optionalText('such as lines >= 90'),
        }),
      )
      .min(1, 'Give at least one criterion.'),
    tasks: z.array(taskTerms.shape.description).optional(),
    constraints: goalTerms.shape.constraints,
  },
  'goal.snooze': { duration: z.string(), reason: methods['goal.snooze'].params.shape.reason },
};

const OFFERED = (Object.keys(methods) as MethodName[]).flatMap((method) => {
  const { tool, summary, params } = methods[method];
  const { session: _session, ...shape } = params.shape as z.ZodRawShape;
  return tool ? [{ name: tool, method, summary, params: z.strictObject(NARROWED[method] ?? shape) }] : [];
});

/** These cost tokens in every request, and a call that breaks a limit is told so. */
const UNSAID = ['$schema', 'additionalProperties', 'default', 'minLength', 'maxLength', 'maxItems'];

const jsonSchemaOf = (params: z.ZodType): Tool['inputSchema'] =>
  JSON.parse(
    JSON.stringify(z.toJSONSchema(params, { io: 'input' }), (key, value) => (UNSAID.includes(key) ? undefined : value)),
  );

export const TOOLS: Tool[] = OFFERED.map(({ name, method, summary, params }) => ({
  name,
  description: summary,
  inputSchema: jsonSchemaOf(params),
  readOnly: method === 'goal.describe',
}));

async function describeGoal(connection: Connection, signal?: AbortSignal): Promise<string> {
  try {
    const options = { signal, start: existsSync(connection.paths.live), silenceMs: BRIEF_SILENCE_MS };
    return (await call(connection, 'goal.describe', {}, options)).text;
  } catch (error) {
    if (!isGoalError(error) || error.kind !== 'no_daemon') throw error;
    const { goal, problems } = await statusFromFiles(connection);
    const { session = null } = connection.caller;
    return [briefing(goal, session, !!goal && (session === null || isWorker(goal, session))), ...problems].join('\n');
  }
}

async function perform(connection: Connection, name: string, args: unknown, signal?: AbortSignal) {
  const tool = OFFERED.find((each) => each.name === name);
  if (!tool) {
    throw badInput(`"${clip(oneLine(name), 60)}" is not a tool. Use ${TOOLS.map((each) => each.name).join(', ')}.`);
  }
  // Some models write null for each param that they do not use.
  const params = parseInput(tool.params, JSON.parse(JSON.stringify(args ?? {}, (_key, value) => value ?? undefined)));
  if (tool.method === 'goal.describe') return { text: await describeGoal(connection, signal) };
  if (tool.method !== 'goal.propose' && !existsSync(connection.paths.live)) {
    const { goal } = await readStatus(connection);
    if (!isLive(goal)) throw cannotMove(goal, 'work on');
  }
  const result = await call(connection, tool.method, params, { signal });
  if (result === false) throw cannotMove((await readStatus(connection)).goal, 'block');
  return result === true ? { text: afterBlock } : (result as Omit<ToolAnswer, 'status'>);
}

/** Runs a model's tool call, as the agent whatever the connection says. Never rejects. */
export async function callTool(
  connection: Connection,
  name: string,
  args: unknown,
  signal?: AbortSignal,
): Promise<ToolAnswer> {
  try {
    const asAgent: Connection = { ...connection, caller: { ...connection.caller, via: 'tool' } };
    return { ...(await perform(asAgent, name, args, signal)), status: 'ok' };
  } catch (error) {
    const status = isGoalError(error) && error.kind === 'refused' ? 'refused' : 'error';
    logInvalidTransition(connection.paths, error);
    const remedy = isGoalError(error) ? error.remedy : undefined;
    // A model cannot set a goal, so it is told to propose one.
    const instead = remedy?.needs === 'new_goal' && `${remedy.cause} Draft one with propose_goal if the user asks.`;
    return { status, text: instead || messageOf(error) };
  }
}
