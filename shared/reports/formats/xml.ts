import { SaxesParser } from 'saxes';
import { type Findings, shortLine } from '../findings.ts';
import { LIMITS } from '../limits.ts';
import { cutShort, foreign, tooDeep, Unreadable } from '../unreadable.ts';
import { checkstyleReader } from './checkstyle.ts';
import { cloverReader } from './clover.ts';
import { coberturaReader } from './cobertura.ts';
import { jacocoReader } from './jacoco.ts';
import { junitReader } from './junit.ts';
import { nunitReader } from './nunit.ts';
import { trxReader } from './trx.ts';
import type { Attributes, XmlReader } from './xml-reader.ts';

/** Runners copy a test's output into their XML unescaped, colour codes included. That harms no count. */
const HARMLESS = /(?:disallowed character|malformed character entity|is disallowed in char data)\.$/;
const LONGEST_TEXT = 100_000;

class ReportParser extends SaxesParser {
  /** Before saxes builds an Error, which is slow enough to matter in a log full of colour codes. */
  override fail(message: string): this {
    return HARMLESS.test(message) ? this : super.fail(message);
  }

  /** saxes gathers every CDATA section whole, and a test's log can be far larger than the rest of the report. */
  forgetLongText(): void {
    const state = this as unknown as { text: string };
    if (state.text.length > LONGEST_TEXT) state.text = state.text.slice(0, LONGEST_TEXT / 10);
  }
}

function readerFor(root: string, attributes: Attributes): XmlReader {
  if (root === 'testsuites' || root === 'testsuite') return junitReader();
  if (root === 'TestRun') return trxReader();
  if (root === 'test-run' || root === 'test-suite' || root === 'test-results') return nunitReader();
  if (root === 'checkstyle') return checkstyleReader();
  if (root === 'report') return jacocoReader();
  if (root === 'coverage') return (attributes.clover ?? attributes.generated) ? cloverReader() : coberturaReader();
  throw foreign(`its root element is <${shortLine(root)}>`);
}

/** saxes never fetches a DOCTYPE and knows only XML's five entities, so a file that uses another is refused. */
export async function readXml(chunks: AsyncIterable<string>): Promise<Findings> {
  const parser = new ReportParser();
  const parents: string[] = [];
  let reader: XmlReader | undefined;
  let ended = false;
  let onText: ((text: string) => void) | undefined;

  parser.on('error', ({ message }) => {
    throw ended ? cutShort() : new Unreadable(`is not well-formed XML (${shortLine(message)})`);
  });
  parser.on('opentag', ({ name, attributes }) => {
    if (parents.length >= LIMITS.nesting) throw tooDeep();
    reader ??= readerFor(name, attributes);
    onText = reader.open(name, attributes, parents);
    if (onText) parser.on('text', onText);
    else parser.off('text');
    parents.push(name);
  });
  parser.on('cdata', (text) => onText?.(text));
  parser.on('closetag', ({ name }) => {
    onText = undefined;
    parser.off('text');
    parents.pop();
    reader?.close?.(name);
  });

  for await (const chunk of chunks) parser.write(chunk).forgetLongText();
  ended = true;
  parser.close();
  if (!reader) throw cutShort();
  return reader.finish();
}
