import type { Language } from './languages.ts';

const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|.)/gs;
const plainEscape = (all: string, escaped: string) =>
  /['"`]/.test(escaped) ? escaped : escaped.length > 1 ? all.toLowerCase() : all;

/** One spelling for each number that a formatter may rewrite. */
export function numberText(source: string, language: Language): string {
  if (language !== 'javascript' && language !== 'python') return source;
  const value = Number(source.replaceAll('_', ''));
  if (!(Math.abs(value) <= Number.MAX_SAFE_INTEGER) || /^0\d/.test(source))
    return source.toLowerCase().replace('e+', 'e');
  return language === 'python' && /^[\d_]*[.e]/i.test(source) ? `${value}f` : String(value);
}

/** One spelling for a string, whichever quotes it was written with. */
export function stringText(source: string, language: Language): string {
  if (language === 'rust') return source.replace(/^r(#*)("[^\\"]*")\1$/, '$2');
  const [opening, prefix = '', quote = ''] = /^(\w*)("""|'''|"|'|`)/.exec(source) ?? [];
  if (!opening || !source.endsWith(quote) || source.length < opening.length + quote.length) return source;
  const content = source.slice(opening.length, -quote.length);
  if (language === 'javascript' || language === 'python') {
    const plain = /r/i.test(prefix) ? content : content.replace(ESCAPE, plainEscape);
    const kept = [...prefix.toLowerCase()].filter(
      (letter) => letter === 'b' || (letter === 'r' && plain.includes('\\')),
    );
    return `${kept.sort().join('')}"${plain}"`;
  }
  // In these languages the quotes decide only whether escapes and variables are expanded.
  const quotesMatter = !/^(ruby|php|groovy)$/.test(language) || quote === '`' || /\\|#\{|\$/.test(content);
  return quotesMatter ? source : `"${content}"`;
}

/** The arguments of a Rust macro such as `format!`, with `("{name}")` written as `("{}", name)`. */
export function withPositionalArguments(source: string): string {
  const [, before, template] = /^(\((?:\s*\w+\s*,)?\s*)("(?:[^"\\]|\\[^u])*")\s*,?\s*\)$/.exec(source) ?? [];
  if (!template) return source;
  let names = '';
  const positional = template.replace(/\{\{|\{([A-Za-z_]\w*)(?=[:}])/g, (all, name?: string) => {
    if (name) names += `, ${name}`;
    return name ? '{' : all;
  });
  return `${before}${positional}${names})`;
}

/** JSX joins the lines of a text with single spaces, and drops their indentation. */
export const jsxText = (source: string): string => source.replace(/^\s*\n\s*|\s*\n\s*$/g, '').replace(/\s*\n\s*/g, ' ');
