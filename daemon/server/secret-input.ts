import { badInput } from '../../shared/errors.ts';
import type { MethodName } from '../../shared/rpc/methods.ts';
import type { Masker } from '../runtime/runtime.ts';

/** The params that are no prose: they address something, or are masked by their handlers if they are kept at all. */
const NOT_PROSE =
  /^(env|ticket|model|answer|pass_env|event|transcript|session|id|draft_id|based_on|seen|bookmark|start|done|kind|rev|goal|run|root)$/;

/** The methods that state a goal's terms. Masking would change what the user approves, or the command that runs. */
const STATES_TERMS = /^(goal\.(set|propose|request|edit|merge)|criterion\.add|run\.preview)$/;

async function mapProse(value: unknown, map: (text: string) => Promise<string>): Promise<unknown> {
  if (typeof value === 'string') return map(value);
  if (!value || typeof value !== 'object') return value;
  const copy = Object.assign(Array.isArray(value) ? [] : {}, value) as Record<string, unknown>;
  for (const key of Object.keys(copy)) if (!NOT_PROSE.test(key)) copy[key] = await mapProse(copy[key], map);
  return copy;
}

/** An imported brief is somebody's whole document, where a sample password or a pasted log must not stop the import. */
async function withDocumentMasked<Params>(secrets: Masker, params: Params): Promise<Params> {
  const { sources, brief, tasks } = params as { sources?: unknown[]; brief?: string; tasks?: unknown[] };
  if (!sources?.length || !brief) return params;
  return {
    ...params,
    ...((await mapProse({ brief, ...(tasks && { tasks }) }, (text) => secrets.mask(text))) as object),
  };
}

/** Refuses a goal's terms that hold a secret. In all other text, such as a reason or a note, it is masked. */
export async function withoutSecrets<Params>(secrets: Masker, method: MethodName, given: Params): Promise<Params> {
  const params = STATES_TERMS.test(method) ? await withDocumentMasked(secrets, given) : given;
  const texts: string[] = [];
  await mapProse(params, async (text) => {
    texts.push(text);
    return text;
  });
  const all = texts.join('\n');
  if (!all) return params;
  if (!STATES_TERMS.test(method)) {
    return (await secrets.mask(all)) === all
      ? params
      : ((await mapProse(params, (text) => secrets.mask(text))) as Params);
  }
  const kind = await secrets.find(all);
  if (!kind) return params;
  const advice = 'Leave it out. A check gets the variables of the terminal that sets the goal, so export it there.';
  throw badInput(`That text holds a secret (${kind}), and goals are stored and shown to models. ${advice}`);
}
