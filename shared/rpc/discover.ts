import * as z from 'zod';
import { methods } from './methods.ts';
import { BUILD } from './protocol.ts';

export function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output') {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return rest;
}

/** The method table as an OpenRPC document. */
export function discover() {
  return {
    openrpc: '1.3.2',
    info: { title: 'goald', version: BUILD },
    methods: Object.entries(methods).map(([name, { summary, access, params, result }]) => {
      const { properties = {}, required = [] } = jsonSchemaOf(params, 'input');
      return {
        name,
        summary,
        'x-access': access,
        paramStructure: 'by-name',
        params: Object.entries(properties).map(([key, schema]) => ({
          name: key,
          required: required.includes(key),
          schema,
        })),
        result: { name: 'result', schema: jsonSchemaOf(result, 'output') },
      };
    }),
  };
}
