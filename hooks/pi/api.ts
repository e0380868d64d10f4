// The part of Pi's extension API that goald uses. tests/hosts/pi holds it to Pi's own types.

export type Colour = 'accent' | 'text' | 'muted' | 'dim' | 'success' | 'warning' | 'error' | 'toolTitle';

export interface Theme {
  fg(colour: Colour, text: string): string;
  bold(text: string): string;
}

export interface Component {
  render(width: number): readonly string[];
  invalidate(): void;
}

/** From `@earendil-works/pi-tui`, which Pi supplies to the extension's own file only. */
export interface Tui {
  Text: new (text: string, paddingX: number, paddingY: number) => Component;
  truncateToWidth(text: string, width: number, ellipsis: string): string;
}

export interface Ui {
  readonly theme: Theme;
  select(title: string, options: string[], settings?: { signal?: AbortSignal }): Promise<string | undefined>;
  confirm(title: string, message: string): Promise<boolean>;
  editor(title: string, prefill: string): Promise<string | undefined>;
  notify(message: string, type: 'info' | 'error'): void;
  setWidget(key: string, content: string[] | undefined): void;
  setWidget(key: string, content: (tui: unknown, theme: Theme) => Component): void;
  setWorkingMessage(message?: string): void;
  onTerminalInput(handler: () => undefined): () => void;
}

/** A line of the session file. Anyone may have written it. */
export interface Entry {
  type: string;
  customType?: string;
  data?: unknown;
  content?: unknown;
  details?: unknown;
}

export interface Context {
  ui: Ui;
  mode: 'tui' | 'rpc' | 'json' | 'print';
  hasUI: boolean;
  cwd: string;
  signal: AbortSignal | undefined;
  model?: { provider: string; id: string };
  sessionManager: { getSessionId(): string; getBranch(): Entry[] };
  isIdle(): boolean;
  hasPendingMessages(): boolean;
}

export interface CommandContext extends Context {
  waitForIdle(): Promise<void>;
}

export interface Usage {
  input: number;
  output: number;
  cacheWrite: number;
}

export interface Message {
  role: string;
  timestamp: number;
  content?: string | readonly { type: string; text?: string }[];
  customType?: string;
  display?: boolean;
  details?: unknown;
  sections?: Record<string, string | null>;
  usage?: Usage;
  errorMessage?: string;
}

/** A message that the model reads and the screen leaves out. */
export interface Hidden {
  customType: string;
  content: string;
  display: false;
  details: { terms: string | null };
}

/** A point at which the conversation may be added to, and made to go on. */
export interface Boundary {
  outcome: 'completed' | 'aborted' | 'error';
  entries: { type: string }[];
  continue: boolean;
  context: { pendingMessages: unknown[] };
}

export interface Events {
  session_start: { reason: 'startup' | 'reload' | 'new' | 'resume' | 'fork' };
  session_shutdown: { reason: 'quit' | 'reload' | 'new' | 'resume' | 'fork' };
  session_before_tree: object;
  session_tree: object;
  session_compact: { compactionEntry: { usage?: Usage } };
  input: { text: string; source: 'interactive' | 'rpc' | 'extension' };
  before_agent_start: {
    messageType: 'user' | 'custom';
    systemPromptOptions: { sections: Record<string, string>; forceSystemPrompt?: string };
  };
  context_with_system: { messages: Message[] };
  turn_start: object;
  message_end: { message: Message };
  tool_call: { toolCallId: string; toolName: string; input: object };
  tool_execution_end: { toolCallId: string };
  turn_end: Boundary & { message: Message; toolResults: unknown[] };
  agent_before_settle: Boundary;
  agent_settled: { aborted: boolean };
  ui_prompt_start: { title?: string };
  ui_prompt_end: object;
}

export interface Results {
  before_agent_start: { message?: Hidden };
  context_with_system: { messages: Message[] };
  tool_call: { block: boolean; reason: string };
  turn_end: Pick<Boundary, 'entries'>;
  agent_before_settle: Pick<Boundary, 'entries' | 'continue'>;
}

type Answer<Name> = (Name extends keyof Results ? Results[Name] : never) | undefined;

export interface ToolResult {
  content: { type: 'text'; text: string }[];
  details: { status: string };
  /** The model is not asked again after this call. */
  terminate?: boolean;
}

export interface ToolDefinition {
  name: string;
  label: string;
  description: string;
  parameters: object;
  annotations: { readOnlyHint: boolean };
  executionMode: 'sequential';
  execute(id: string, args: unknown, signal: AbortSignal | undefined, _: unknown, ctx: Context): Promise<ToolResult>;
  renderCall(args: unknown, theme: Theme): Component;
  renderResult(
    result: { content: { type: string; text?: string }[]; details: unknown },
    view: { expanded: boolean },
    theme: Theme,
  ): Component;
}

export interface Completion {
  value: string;
  label: string;
  description: string;
}

export interface Pi {
  on<Name extends keyof Events>(
    name: Name,
    handler: (event: Events[Name], ctx: Context) => Promise<Answer<Name>> | Promise<void> | void,
  ): unknown;
  registerTool(tool: ToolDefinition): void;
  registerCommand(
    name: string,
    command: {
      description: string;
      getArgumentCompletions(typed: string): Completion[];
      handler(line: string, ctx: CommandContext): Promise<void>;
    },
  ): void;
  sendMessage(message: Hidden, delivery: { triggerTurn: true; deliverAs: 'followUp' }): void;
  appendEntry(customType: string, data: unknown): void;
}
