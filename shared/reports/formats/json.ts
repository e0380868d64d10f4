import { JSONParser, TokenType } from '@streamparser/json';
import { isObject } from '../../project/json-file.ts';
import { type Findings, shortLine } from '../findings.ts';
import { LIMITS } from '../limits.ts';
import { cutShort, foreign, tooDeep, Unreadable } from '../unreadable.ts';
import { readCoveragePy } from './coverage-py.ts';
import { readCtrf } from './ctrf.ts';
import { readEslint } from './eslint.ts';
import { readGolangci } from './golangci.ts';
import { readIstanbul, readIstanbulSummary } from './istanbul.ts';
import { readRspec } from './rspec.ts';
import { readSarif } from './sarif.ts';
import { isSimpleCov, readSimpleCov } from './simplecov.ts';

/** Bulky parts that no count depends on, dropped as soon as they are parsed. */
const UNUSED = new Set<unknown>(['source', 'fnMap', 'branchMap', 'inputSourceMap', 'end', 'contexts', 'codeFlows']);

/** In pieces, because JSON.parse would hold up the event loop on a large report. */
async function parse(chunks: AsyncIterable<string>): Promise<{ document: unknown; isFollowedByText: boolean }> {
  const parser = new JSONParser();
  let document: unknown;
  /** The bytes up to the end of the last token of the document. */
  let length = 0;
  parser.onValue = ({ value, key, parent, stack }) => {
    if (stack.length === 0) document = value;
    else if (stack.length > 1 && UNUSED.has(key) && isObject(parent)) parent[key as string] = null;
  };
  let depth = 0;
  parser.onToken = ({ token, offset }) => {
    if (document !== undefined) return;
    length = offset + 1;
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) depth++;
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--;
    if (depth > LIMITS.nesting) throw tooDeep();
  };
  parser.onError = (error) => {
    if (document !== undefined) return;
    if (error instanceof Unreadable) throw error;
    throw new Unreadable(
      `is not valid JSON (${shortLine(error.message.replace(/ (?:at chunk position|in state) .*/s, ''))})`,
    );
  };
  let [read, isFollowedByText] = [0, false];
  for await (const chunk of chunks) {
    const bytes = Buffer.from(chunk);
    if (document === undefined) parser.write(bytes);
    const rest = document === undefined ? '' : bytes.subarray(Math.max(0, length - read)).toString();
    if (/[[{]\s*["[{]/.test(rest)) throw new Unreadable('is not valid JSON (a second document follows the first)');
    isFollowedByText ||= rest.trim() !== '';
    read += bytes.length;
  }
  if (document === undefined) throw cutShort();
  return { document, isFollowedByText };
}

export async function readJson(chunks: AsyncIterable<string>): Promise<Findings> {
  const { document, isFollowedByText } = await parse(chunks);
  // These two are often saved from stdout, where golangci-lint's totals or SimpleCov's note follow them.
  if (isObject(document) && 'Issues' in document) return readGolangci(document);
  if (isObject(document) && Array.isArray(document.examples) && 'summary' in document) return readRspec(document);
  if (isFollowedByText) throw new Unreadable('is not valid JSON (other text follows it)');
  if (Array.isArray(document)) return readEslint(document);
  if (isObject(document)) {
    if ('runs' in document && 'version' in document) return readSarif(document);
    if (isObject(document.results) && 'tests' in document.results) return readCtrf(document.results);
    if (Array.isArray(document.results) && isObject(document.metadata)) return readEslint(document.results);
    if (isSimpleCov(document)) return readSimpleCov(document);
    if (isObject(document.totals) && isObject(document.meta)) return readCoveragePy(document);
    if (isObject(document.total) && 'lines' in document.total) return readIstanbulSummary(document);
    const [first] = Object.values(document);
    if (isObject(first) && ('statementMap' in first || 'data' in first)) return readIstanbul(document);
  }
  throw foreign('its JSON has another shape');
}
