// The part of OpenCode's plugin API that goald uses, after @opencode-ai/plugin and @opencode-ai/sdk 1.19.

export interface Part {
  id?: string;
  sessionID?: string;
  messageID?: string;
  type: string;
  text?: string;
  /** Sent to the model, and not drawn. */
  synthetic?: boolean;
  /** Drawn, and not sent to the model. */
  ignored?: boolean;
  metadata?: Record<string, unknown>;
}

export interface TextInput extends Omit<Part, 'sessionID' | 'messageID'> {
  type: 'text';
  text: string;
}

export interface ToolPart {
  type: 'tool';
  sessionID: string;
  callID: string;
  tool: string;
  state: { status: string; input: Record<string, unknown> };
}

export interface UserMessage {
  role: 'user';
  id: string;
  sessionID: string;
  time: { created: number };
  agent: string;
  model: { providerID: string; modelID: string; variant?: string };
  system?: string;
}

export interface Fault {
  name: string;
  data: { message?: unknown; statusCode?: number; responseHeaders?: Record<string, string>; responseBody?: string };
}

export interface AssistantMessage {
  role: 'assistant';
  id: string;
  sessionID: string;
  time: { created: number; completed?: number };
  /** The agent's name. */
  mode: string;
  finish?: string;
  /** A compaction's summary. */
  summary?: boolean;
  tokens: { input: number; output: number; reasoning: number; cache: { write: number } };
}

export interface Message {
  info: UserMessage | AssistantMessage;
  parts: Part[];
}

export interface Rule {
  /** A pattern for the tool's name. */
  permission: string;
  pattern: string;
  action: string;
}

export interface Config {
  command?: Record<string, object>;
  /** In the order of loading. Each is an address, or an address with options. */
  plugin?: unknown[];
  shell?: string;
}

export interface SessionInfo {
  id: string;
  parentID?: string;
  /** Set by `/undo`, until the next message makes that final. */
  revert?: object;
  /** The session's own rules. */
  permission?: Rule[];
}

interface InSession {
  sessionID: string;
}

export type HostEvent =
  | { type: 'session.deleted'; properties: { info: SessionInfo } }
  | { type: 'session.updated'; properties: { info: SessionInfo } }
  | { type: 'session.status'; properties: InSession & { status: { type: string } } }
  | { type: 'session.error'; properties: { sessionID?: string; error?: Fault } }
  | { type: 'session.compacted'; properties: InSession }
  | { type: 'message.updated'; properties: { info: Message['info'] } }
  | { type: 'message.part.updated'; properties: { part: ToolPart | { type: 'text' } } }
  | { type: 'permission.asked'; properties: InSession & { permission: string; patterns: string[] } }
  | { type: 'question.asked'; properties: InSession & { questions: { question: string }[] } }
  | { type: 'permission.replied' | 'question.replied' | 'question.rejected'; properties: InSession };

export interface Prompt {
  path: { id: string };
  body: Partial<Pick<UserMessage, 'agent' | 'model' | 'system'>> & {
    variant?: string;
    noReply?: boolean;
    parts: TextInput[];
  };
  throwOnError: true;
}

export type Variant = 'info' | 'success' | 'warning' | 'error';

type Answer<Data> = Promise<{ data?: Data }>;

export interface Client {
  app: { agents(): Answer<{ name: string; prompt?: string; permission: Rule[] }[]> };
  tool: { ids(): Answer<string[]> };
  session: {
    get(request: { path: { id: string }; throwOnError: true }): Answer<SessionInfo>;
    messages(request: { path: { id: string }; query: { limit: number } }): Answer<Message[]>;
    prompt(request: Prompt): Promise<unknown>;
    promptAsync(request: Prompt): Promise<unknown>;
  };
  tui: {
    showToast(request: {
      body: { title: string; message: string; variant: Variant; duration: number };
    }): Promise<unknown>;
  };
}

export interface ToolCall extends InSession {
  tool: string;
  callID: string;
}

export interface ToolDefinition {
  description: string;
  /** A JSON Schema for each argument. */
  args: object;
  execute(args: object, context: InSession & { abort: AbortSignal }): Promise<string>;
}

type Hook<Input, Output> = (input: Input, output: Output) => Promise<void>;

export interface Hooks {
  config(config: Config): Promise<void>;
  event(input: { event: HostEvent }): Promise<void>;
  dispose(): Promise<void>;
  tool: Record<string, ToolDefinition>;
  'tool.definition': Hook<{ toolID: string }, { description: string; jsonSchema?: object }>;
  'tool.execute.before': Hook<ToolCall, { args: Record<string, unknown> }>;
  'tool.execute.after': Hook<ToolCall & { args: Record<string, unknown> }, { output?: unknown } | undefined>;
  'shell.env': Hook<Partial<InSession>, { env: Record<string, string> }>;
  'command.execute.before': Hook<InSession & { command: string; arguments: string }, { parts: Part[] }>;
  'chat.message': Hook<InSession, { message: UserMessage; parts: Part[] }>;
  'experimental.text.complete': Hook<InSession, { text: string }>;
  'experimental.chat.system.transform': Hook<Partial<InSession>, { system: string[] }>;
  'experimental.chat.messages.transform': Hook<object, { messages: Message[] }>;
}
