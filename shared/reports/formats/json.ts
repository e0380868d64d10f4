import { JSONParser, TokenType } from '@streamparser/json';
import { isObject } from '../../project/json-file.ts';
import { type Findings, shortLine } from '../findings.ts';
import { LIMITS } from '../limits.ts';
import { cutShort, foreign, tooDeep, Unreadable } from '../unreadable.ts';
import { readCoveragePy } from './coverage-py.ts';
import { readEslint } from './eslint.ts';
import { readIstanbul, readIstanbulSummary } from './istanbul.ts';
import { readSarif } from './sarif.ts';

/** Bulky parts that no count depends on, dropped as soon as they are parsed. */
const UNUSED = new Set<unknown>(['source', 'fnMap', 'branchMap', 'inputSourceMap', 'end', 'contexts', 'codeFlows']);

/** In pieces, because JSON.parse would hold up the event loop on a large report. */
async function parse(chunks: AsyncIterable<string>): Promise<unknown> {
  const parser = new JSONParser();
  let document: unknown;
  parser.onValue = ({ value, key, parent, stack }) => {
    if (stack.length === 0) document = value;
    else if (stack.length > 1 && UNUSED.has(key) && isObject(parent)) parent[key as string] = null;
  };
  let depth = 0;
  parser.onToken = ({ token }) => {
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) depth++;
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--;
    if (depth > LIMITS.nesting) throw tooDeep();
  };
  parser.onError = (error) => {
    if (error instanceof Unreadable) throw error;
    throw new Unreadable(
      `is not valid JSON (${shortLine(error.message.replace(/ (?:at chunk position|in state) .*/s, ''))})`,
    );
  };
  for await (const chunk of chunks) parser.write(chunk);
  if (document === undefined) throw cutShort();
  return document;
}

export async function readJson(chunks: AsyncIterable<string>): Promise<Findings> {
  const document = await parse(chunks);
  if (Array.isArray(document)) return readEslint(document);
  if (isObject(document)) {
    if ('runs' in document && 'version' in document) return readSarif(document);
    if (Array.isArray(document.results) && isObject(document.metadata)) return readEslint(document.results);
    if (isObject(document.totals) && isObject(document.meta)) return readCoveragePy(document);
    if (isObject(document.total) && 'lines' in document.total) return readIstanbulSummary(document);
    const [first] = Object.values(document);
    if (isObject(first) && ('statementMap' in first || 'data' in first)) return readIstanbul(document);
  }
  throw foreign('its JSON has another shape');
}
