// Compiled by api.test.ts. Each line fails to compile if Pi and hooks/pi/api.ts disagree.
import type * as Real from '@earendil-works/pi-coding-agent';
import type * as tui from '@earendil-works/pi-tui';
import type * as Ours from '../../../hooks/pi/api.ts';
import type { hiddenEntries } from '../../../hooks/pi/context.ts';

type Fits<Given extends Wanted, Wanted> = Given;
type RealEvents = { [Name in keyof Ours.Events]: Extract<Real.ExtensionEvent, { type: Name }> };
type Unknown = { [Name in keyof RealEvents]: [RealEvents[Name]] extends [never] ? Name : never }[keyof RealEvents];

export type Checks = [
  Fits<Unknown, never>,
  Fits<RealEvents, Ours.Events>,
  Fits<Real.ExtensionContext, Ours.Context>,
  Fits<Real.ExtensionCommandContext, Ours.CommandContext>,
  Fits<typeof tui, Ours.Tui>,
  Fits<Real.ExtensionAPI, Omit<Ours.Pi, 'on'>>,
  Fits<Ours.ToolDefinition, Real.ToolDefinition>,
  Fits<keyof Ours.ToolResult, keyof Real.AgentToolResult<unknown>>,
  Fits<Ours.Results['before_agent_start'], Real.BeforeAgentStartEventResult>,
  Fits<Ours.Results['tool_call'], Real.ToolCallEventResult>,
  Fits<keyof Ours.Results['agent_before_settle'], keyof Real.AgentBeforeSettleEventResult>,
  Fits<Awaited<ReturnType<typeof hiddenEntries>>, Real.AgentBeforeSettleEvent['entries']>,
];
