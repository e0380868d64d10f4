import { once } from 'node:events';
import { request } from 'node:http';
import type { Project } from './project.ts';

/** The requests that the page makes. */
export async function visit(project: Pick<Project, 'rpc' | 'env'>, env: object = project.env) {
  const url = new URL((await project.rpc('dashboard.open', { env })).result.url);
  const open = async (path: string, headers = {}, body?: string) =>
    (
      await once(
        request(new URL(path, url), { headers, method: body ? 'POST' : 'GET', agent: false }).end(body),
        'response',
      )
    )[0];
  async function send(path: string, headers = {}, body?: string) {
    const response = await open(path, headers, body);
    return {
      status: response.statusCode,
      headers: response.headers,
      text: Buffer.concat(await response.toArray()).toString(),
    };
  }
  return {
    url,
    open,
    send,
    get: async (path: string) => JSON.parse((await send(path)).text),
    async press(button: object) {
      const { status, text } = await send(
        'press',
        { origin: url.origin, 'content-type': 'application/json' },
        JSON.stringify(button),
      );
      return { status, ...JSON.parse(text) };
    },
  };
}
