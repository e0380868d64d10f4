import {
  createJSONRPCErrorResponse,
  JSONRPCErrorCode,
  type JSONRPCID,
  type JSONRPCResponse,
  JSONRPCServer,
} from 'json-rpc-2.0';
import * as z from 'zod';
import { badInput, isGoalError, messageOf } from '../../shared/errors.ts';
import { isTooDeep } from '../../shared/project/json-file.ts';
import { type MethodName, methods } from '../../shared/rpc/methods.ts';
import { ERROR_CODES } from '../../shared/rpc/protocol.ts';
import type { Dispatch, Transport } from './dispatch.ts';

const MAX_BATCH = 1_000;

const idSchema = z.union([z.string(), z.number(), z.null()]);

// The library lets through several requests that JSON-RPC 2.0 calls invalid.
const envelope = z.object({
  jsonrpc: z.literal('2.0'),
  method: z.string(),
  params: z.custom<object>((params) => typeof params === 'object' && params !== null).optional(),
  id: idSchema.optional(),
});

export const invalidRequest = (why: string, id: JSONRPCID = null) =>
  createJSONRPCErrorResponse(id, JSONRPCErrorCode.InvalidRequest, `Invalid Request: ${why}`);

/** Gives the answer to a request body, or null where none is due. */
export function createRpc(dispatch: Dispatch) {
  const server = new JSONRPCServer<Transport>({ errorListener: () => {} });
  server.mapErrorToJSONRPCErrorResponse = (id, error: unknown) =>
    isGoalError(error)
      ? createJSONRPCErrorResponse(id, ERROR_CODES[error.kind], error.message, { kind: error.kind, ...error.remedy })
      : createJSONRPCErrorResponse(id, JSONRPCErrorCode.InternalError, `${messageOf(error)}. See \`goalctl logs\`.`);
  for (const name of Object.keys(methods) as MethodName[]) {
    server.addMethod(name, (params: object | undefined, transport) => {
      if (Array.isArray(params) && params.length > 0) throw badInput('Give the params by name, as an object.');
      if (isTooDeep(params)) throw badInput('The params are nested too deeply. Flatten them.');
      return dispatch(name, params ?? {}, transport);
    });
  }

  async function answerOne(message: unknown, transport: Transport): Promise<JSONRPCResponse | null> {
    const request = envelope.safeParse(message).data;
    if (!request) {
      const id = idSchema.safeParse((message as { id?: unknown } | null)?.id).data;
      return invalidRequest('send {"jsonrpc": "2.0", "id": 1, "method": "…", "params": {…}}', id);
    }
    if (Object.hasOwn(methods, request.method)) return server.receive(request, transport);
    const unknown = 'Method not found. rpc.discover lists the methods.';
    return request.id === undefined
      ? null
      : createJSONRPCErrorResponse(request.id, JSONRPCErrorCode.MethodNotFound, unknown);
  }

  return async (body: string, transport: Transport): Promise<JSONRPCResponse | JSONRPCResponse[] | null> => {
    let message: unknown;
    try {
      message = JSON.parse(body);
    } catch {
      return createJSONRPCErrorResponse(null, JSONRPCErrorCode.ParseError, 'Parse error: send the request as JSON.');
    }
    if (!Array.isArray(message)) return answerOne(message, transport);
    if (message.length === 0 || message.length > MAX_BATCH)
      return invalidRequest(`a batch holds 1 to ${MAX_BATCH} requests`);
    const answers = await Promise.all(message.map((each) => answerOne(each, transport)));
    const due = answers.filter((answer) => answer !== null);
    return due.length > 0 ? due : null;
  };
}
