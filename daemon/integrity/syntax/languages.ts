/** The tree-sitter grammars that goald ships, by file ending. scripts/grammars.mjs copies them into the build. */
const ENDINGS = {
  javascript: /\.([cm]?js|jsx)$/,
  typescript: /\.[cm]?ts$/,
  tsx: /\.[cm]?tsx$/,
  python: /\.py$/,
  go: /\.go$/,
  rust: /\.rs$/,
  java: /\.java$/,
  kotlin: /\.kts?$/,
  scala: /\.(scala|sbt)$/,
  groovy: /\.(groovy|gradle)$/,
  ruby: /\.rb$/,
  php: /\.php$/,
  csharp: /\.cs$/,
};

export type Grammar = keyof typeof ENDINGS;

/** TypeScript and TSX count as JavaScript: they have the same runners and the same idioms. */
export type Language = Exclude<Grammar, 'typescript' | 'tsx'>;

const GRAMMARS = Object.keys(ENDINGS) as Grammar[];

export const grammarOf = (path: string): Grammar | undefined => GRAMMARS.find((name) => ENDINGS[name].test(path));

export const languageOfGrammar = (grammar: Grammar): Language =>
  grammar === 'typescript' || grammar === 'tsx' ? 'javascript' : grammar;

export function languageOf(path: string): Language | undefined {
  const grammar = grammarOf(path);
  return grammar && languageOfGrammar(grammar);
}
