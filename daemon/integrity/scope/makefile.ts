interface Rule {
  targets: string[];
  needs: string[];
  head: string;
  recipe: string[];
}

export interface Plan {
  /** Variables, includes and conditionals: the lines outside any rule. */
  preamble: string[];
  rules: Rule[];
}

const RULE = /^(?!(?:export|set|alias|override)\s)([^\s:#][^:#]*?)::?(?![:=])(.*)$/;
const words = (text: string) => text.split(/[\s|()]+/).filter(Boolean);

/** The parts of a Makefile or justfile that building `goals` can use. The goal '' is the default one. */
export function planFor(text: string, goals: string[], isJust: boolean): Plan {
  const preamble: string[] = [];
  const rules: Rule[] = [];
  let open: Rule | undefined;
  for (const line of text.replace(/\\\n\s*/g, ' ').split('\n')) {
    const tidy = line.trim().replace(/\s+/g, ' ');
    if (!tidy || tidy.startsWith('#')) continue;
    const [, targets, needs = ''] = RULE.exec(line) ?? [];
    if (open && /^\s/.test(line)) open.recipe.push(tidy);
    else if (targets && (isJust || !targets.includes('='))) {
      const names = isJust ? words(targets.replace(/^@/, '')).slice(0, 1) : words(targets);
      const [before = '', ...inline] = needs.replace(/#.*/, '').split(';');
      open = { targets: names, needs: words(before), head: targets.trim(), recipe: inline };
      rules.push(open);
    } else preamble.push(tidy);
  }
  const first = rules.find(({ targets }) => !targets[0]?.startsWith('.'))?.targets[0] ?? '';
  const byDefault = /^\.DEFAULT_GOAL\s*:?=\s*(\S+)/m.exec(text)?.[1] ?? first;
  const wanted = new Set(goals.map((goal) => goal || byDefault));
  const used = new Set<Rule>();
  for (const goal of wanted) {
    for (const rule of rules) {
      // Special, pattern and computed targets may apply to anything, and a computed need may be any target.
      const applies = goal.includes('$') || rule.targets.some((name) => name === goal || /^\.[A-Z]|[%$]/.test(name));
      if (!applies || used.has(rule) || rule.head === '.PHONY') continue;
      used.add(rule);
      const called = rule.recipe.flatMap((line) => words(/(?:\bmake|MAKE[)}]|\bjust) (.*)/.exec(line)?.[1] ?? ''));
      for (const need of [...rule.needs, ...called]) wanted.add(need);
    }
  }
  const phony = rules.flatMap(({ head, needs }) => (head === '.PHONY' ? needs.filter((name) => wanted.has(name)) : []));
  return {
    preamble: [...preamble, ...phony.sort().map((name) => `.PHONY: ${name}`)],
    rules: rules.filter((rule) => used.has(rule)),
  };
}

/** The plan's recipes as shell text, with plain variables filled in. */
export function recipesOf({ preamble, rules }: Plan): string[] {
  const variables = new Map([['MAKE', 'make']]);
  for (const line of preamble) {
    const [, name, value] = /^(?:export )?(\w+) ?[:?]*= ?"?(.*?)"?$/.exec(line) ?? [];
    if (name && value) variables.set(name, value);
  }
  const fill = (line: string) =>
    line.replace(/(?:\$[({]|\{\{ ?)(\w+)(?: ?\}\}|[)}])/g, (all, name) => variables.get(name) ?? all);
  return rules.flatMap(({ recipe }) => recipe.map((line) => fill(fill(line.trim().replace(/^[@+-]+/, '')))));
}
