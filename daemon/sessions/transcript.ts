import { createReadStream, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Session } from '../../shared/goal/schema.ts';
import { statOf } from '../../shared/project/file-version.ts';
import { FULL_TOKENS, type WindowStep } from './compression.ts';

/** One model reply's tokens, less cached input. A reply may be written several times, so it has an id. */
export interface Usage {
  id: string;
  tokens: number;
  at?: number;
}

export interface Reading {
  usages: Usage[];
  /** Where the next reading starts. */
  offset: number;
  /** Whether the last thing said was the user's interrupt. Undefined if nothing was said. */
  interrupted?: boolean;
  /** The API error that the last turn ended on. Codex's hooks do not tell it from one that is retried. */
  failure?: string;
  window: WindowStep[];
}

type Counts = Record<string, unknown>;

interface Line {
  type?: string;
  id?: string;
  timestamp?: string;
  message?: { id?: string; usage?: Counts };
  tokens?: Counts;
  toolCalls?: unknown[];
  payload?: { error?: { message?: string } | null };
}

const parse = (line: Buffer): Line => JSON.parse(line.toString());

const sum = (counts: Counts, ...names: string[]) =>
  names.reduce((total, name) => total + (Number(counts[name]) || 0), 0);

function usageOf({ type, id, timestamp, message, tokens }: Line): Usage | undefined {
  const at = timestamp ? Date.parse(timestamp) : undefined;
  if (type === 'assistant' && message?.id && message.usage) {
    return {
      id: message.id,
      at,
      tokens: sum(message.usage, 'input_tokens', 'cache_creation_input_tokens', 'output_tokens'),
    };
  }
  if (type !== 'gemini' || !id || !tokens) return undefined;
  return { id, at, tokens: sum(tokens, 'input', 'output', 'thoughts') - sum(tokens, 'cached') };
}

const MAX_LINE_BYTES = 32 * 2 ** 20;

function readReply(line: Line, reading: Reading): void {
  const usage = usageOf(line);
  if (!usage) return;
  reading.usages.push(usage);
  // Gemini CLI writes a reply again when its tool calls end, which they also do after an interrupt.
  if (!line.toolCalls) reading.interrupted = false;
  if (line.tokens) reading.window.push({ reply: usage.id, isFull: Number(line.tokens.input) >= FULL_TOKENS });
}

function readLine(line: Buffer, reading: Reading): void {
  const has = (...marks: string[]) => marks.some((mark) => line.includes(mark));
  if (has('"type":"user","content":[{"text":')) reading.interrupted = false;
  if (has('"text":"[Request interrupted by user', '"type":"info","content":"Request cancelled.')) {
    reading.interrupted = true;
  }
  if (has('{"$set":{"sessionId":')) reading.window.push('compressed');
  try {
    if (has('"type":"event_msg","payload":{"type":"task_')) reading.failure = parse(line).payload?.error?.message;
    else if (has('"usage"', '"tokens"')) readReply(parse(line), reading);
  } catch {
    // The format is the host's own and may change. A line that makes no sense counts for nothing.
  }
}

/** Reads the whole lines past `offset`. A file that has shrunk is a new one. */
export async function readTranscript(path: string, offset: number): Promise<Reading> {
  const stats = statOf(path);
  const start = stats && stats.size < offset ? 0 : offset;
  const reading: Reading = { usages: [], window: [], offset: start };
  if (!stats?.isFile() || stats.size === start) return reading;
  let partial: Buffer[] = [];
  let partialBytes = 0;
  for await (const chunk of createReadStream(path, { start }) as AsyncIterable<Buffer>) {
    let from = 0;
    for (let end = chunk.indexOf(10); end >= 0; from = end + 1, end = chunk.indexOf(10, from)) {
      const rest = chunk.subarray(from, end);
      if (partialBytes <= MAX_LINE_BYTES) {
        readLine(partialBytes > 0 ? Buffer.concat([...partial, rest]) : rest, reading);
      }
      reading.offset += partialBytes + rest.length + 1;
      partial = [];
      partialBytes = 0;
    }
    partialBytes += chunk.length - from;
    if (partialBytes <= MAX_LINE_BYTES) partial.push(chunk.subarray(from));
  }
  return reading;
}

/** A session's transcript, and after it those of its subagents. */
export function transcriptFiles({ host, id }: Session, path: string): string[] {
  const folder = host === 'gemini' ? join(dirname(path), basename(id)) : `${path.replace(/\.jsonl$/, '')}/subagents`;
  const subagents = statOf(folder)?.isDirectory() ? readdirSync(folder) : [];
  return [path, ...subagents.filter((name) => name.endsWith('.jsonl')).map((name) => `${folder}/${name}`)];
}
