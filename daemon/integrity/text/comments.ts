const COMMENTS: [file: RegExp, comment: RegExp][] = [
  [/\.(feature)$/, /^[ \t]*#.*/],
  [/\.(exs?|rb|t|pm|bats|ya?ml|txt|build|bazel\w*)$|(^|\/)(BUILD|BUCK)$/, /#\[\[[\s\S]*?\]\]|(?<!\S)#.*/],
  [/\.(erl|config)$/, /%.*/],
  [/\.(hs|cabal|project)$/, /\{-(?!#)[\s\S]*?-\}|(?<!\S)--\s.*/],
  [/\.(clj[sc]?|edn)$|(^|\/)dune$/, /;.*/],
  [/\.ml$/, /\(\*[\s\S]*?\*\)/],
  [/\.(\w\wproj|props|targets|slnx|xml|xcscheme)$/, /<!--[\s\S]*?-->/],
  [/./, /\/\*[\s\S]*?\*\/|\/\/.*/],
];

/** The text less its comments, by the file's ending. What looks like a comment inside a string is kept. */
export function withoutComments(path: string, text: string): string {
  const comment = COMMENTS.find(([file]) => file.test(path))?.[1].source;
  return text.replace(new RegExp(`("(?:[^"\\\\\\n]|\\\\.)*"|'[^'\\n]*')|${comment}`, 'gm'), '$1');
}
