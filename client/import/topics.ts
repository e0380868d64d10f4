/** What a section of a PRD is about, by its title. Names are written as `plainName` leaves them. */
const NAMES = {
  objective: `objective|goal|purpose|aim|mission|objetivo|objectif|but|ziel|zielsetzung|obiettivo|doel|cel|цель|目标|目標|目的|목표|목적`,
  summary: `summary|executive summary|overview|description|introduction|input|story|tl dr|tldr|abstract|vision|resumen|descripcion|introduccion|resume|apercu|zusammenfassung|uberblick|ubersicht|beschreibung|einleitung|resumo|visao geral|descricao|introducao|descrizione|panoramica|описание|обзор|概述|简介|概要|はじめに|개요`,
  goals: `goals|objectives|user story|objetivos|objectifs|ziele|obiettivi|цели`,
  problem: `problem|problem statement|problem description|motivation|why|what changes|background|context|problema|probleme|contexte|contexto|проблема|背景|배경`,
  criteria: `acceptance criteria|acceptance criterion|acceptance scenarios|acceptance scenario|acceptance tests|acceptance|ac|acs|criteria|criterios de aceptacion|escenarios de aceptacion|criterios de aceitacao|criterios de aceite|cenarios de aceitacao|criteres d acceptation|scenarios d acceptation|akzeptanzkriterien|abnahmekriterien|criteri di accettazione|acceptatiecriteria|kryteria akceptacji|критерии приемки|验收标准|验收条件|验收场景|驗收標準|驗收條件|受け入れ基準|受け入れ条件|受入基準|受入条件|인수 조건|인수 기준|수용 기준`,
  done: `definition of done|dod|done when|success criteria|exit criteria|completion criteria|criterios de exito|criterios de sucesso|criteres de succes|erfolgskriterien|成功标准|完了条件|완료 조건`,
  constraints: `constraints|constraint|guardrails|restrictions|restricciones|restricoes|contraintes|einschrankungen|randbedingungen|rahmenbedingungen|vincoli|beperkingen|ograniczenia|ограничения|约束|约束条件|限制|制約|制約事項|制約条件|제약 사항|제약 조건`,
  nonGoals: `non goals|non goal|nongoals|out of scope|not in scope|scope out|what we re not doing|fuera de alcance|fuera del alcance|fora de escopo|fora do escopo|hors perimetre|nicht ziele|非目标|対象外|スコープ外`,
  risks: `risks|risk|risk assessment|risk analysis|risk mitigation|mitigations|riesgos|riscos|risques|risiken|rischi|risico s|ryzyka|риски|风险|風險|リスク|리스크|위험`,
  questions: `open questions|open question|questions|unresolved questions|outstanding questions|open issues|unknowns|preguntas abiertas|questoes em aberto|perguntas em aberto|questions ouvertes|offene fragen|offene punkte|domande aperte|open vragen|открытые вопросы|开放问题|待解决问题|未解決事項|미해결 질문`,
  expected: `expected|expectation|expectations|comportamiento esperado|resultado esperado|comportamento esperado|comportement attendu|erwartetes verhalten|ожидаемое поведение|预期行为|期望行为|预期结果|期待される動作|期待する動作`,
  symptom: `actual|observed|bug|the bug|describe the bug|describe the issue|describe the problem|bug description|bug summary|symptom|symptoms|comportamiento actual|comportamento atual|comportement actuel|tatsachliches verhalten|фактическое поведение|实际行为|实际结果|実際の動作`,
  reproduction: `repro|repro steps|pasos para reproducir|passos para reproduzir|etapes pour reproduire|schritte zur reproduktion|复现步骤|重现步骤|再現手順`,
  /** Ends the section around it, and is not read. */
  aside: `notes|note|references|resolved|resolved questions|answered|answered questions|appendix|in scope`,
};

export type Topic = keyof typeof NAMES;

/** The topics that can give the statement, best first. */
export const STATEMENT_TOPICS: readonly Topic[] = ['objective', 'summary', 'goals', 'problem'];

const LIST_TOPICS: readonly Topic[] = ['criteria', 'done', 'constraints', 'nonGoals', 'risks', 'questions'];

export const isListTopic = (topic: Topic | undefined): boolean => topic !== undefined && LIST_TOPICS.includes(topic);

/** The forms for bug reports word their questions freely. */
const BUG_TITLES: [Topic, RegExp][] = [
  [
    'expected',
    /\b(?:expected|desired|correct|intended) (?:behaviou?r|results?|output|outcome)s?$|^(?:describe )?what (?:\w+ ){0,3}expect(?:ed|ing)?(?: \w+){0,3}$|^what should (?:have )?happen(?:ed)?(?: instead)?$/,
  ],
  [
    'symptom',
    /\b(?:actual|current|observed) (?:behaviou?r|results?|output|outcome)s?$|^(?:describe )?what (?:actually )?(?:happen(?:s|ed)|(?:did|do) you see|went wrong)(?: instead)?$/,
  ],
  ['reproduction', /^(?:(?:steps|how(?: \w+){0,2}|minimal) )?(?:to )?reproduc(?:e|tion)(?: \w+){0,3}$/],
];

const TOPICS = new Map(
  Object.entries(NAMES).flatMap(([topic, names]) => names.split('|').map((name) => [plainName(name), topic as Topic])),
);
const MAX_TITLE = 100;
const QUALIFIER =
  /^(?:(?:key|main|primary|known|potential|technical|business|product|project|feature|functional|non functional|overall|general|global|design|security|performance|implementation|dev|the|our|explicit|explicitly|additional|hard|remaining|final) )+/;
/** What may follow a section's name in a heading: "Risks to watch", but not "Risk dashboard". */
const GOES_ON = / (?:for|of|to|in|on|per|from|by|with|before|that|we|checklist|summary|list)(?: .*)?$/;
/** A title that opens like this asks for work. */
export const IMPERATIVE =
  /^(?:add|allow|avoid|build|change|check|clean up|create|define|delete|document|don't|edit|enable|ensure|fix|handle|implement|improve|make|migrate|move|parse|prevent|refactor|remove|rename|replace|review|show|stop|support|update|use|validate|verify|write) (?!(?:fails?|is|does|doesn't|crashes|breaks|throws|returns)\b)/i;

/** Without case, accents, emoji, emphasis, punctuation, numbering or a remark in brackets. */
export function plainName(title: string): string {
  return title
    .replace(/:\w+:|\{#.*?\}|(?<=\S\s?[*_]?)[(（].*?[)）]/g, ' ')
    .replace(/^[^\p{L}\p{N}]*(?:(?:section|part) \d+|[IVX]+[.)]|[A-Z][.)]|[一二三四五六七八九十]+、)/iu, '')
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .replace(/^[\d ]+/, '')
    .trim();
}

/** The topic that a whole title names: "3. Key Risks ⚠️" has one, "Risk dashboard" has none. */
export function topicOf(title: string): Topic | undefined {
  if (title.length > MAX_TITLE) return undefined;
  for (const part of [title, ...title.split(/[&/,与和]| (?:and|y|et|und|e) /i)]) {
    const name = plainName(part);
    const topic =
      TOPICS.get(name) ??
      TOPICS.get(name.replace(QUALIFIER, '')) ??
      BUG_TITLES.find(([, titles]) => titles.test(name))?.[0];
    if (topic && (topic !== 'aside' || !/constraints|risks/i.test(title))) return topic;
  }
  return undefined;
}

/** A column headed just "Criteria" or "AC" usually compares options, or refers to criteria given elsewhere. */
export const isCriteriaColumn = (header: string): boolean => topicOf(header) === 'criteria' && /\s/.test(header);

/** A list's name with a few words before it, or a phrase after it. Alone, "questions" or "criteria" could be about anything. */
function topicInLongerTitle(title: string): Topic | undefined {
  const name = plainName(title.slice(0, MAX_TITLE));
  if (IMPERATIVE.test(name)) return undefined;
  for (const phrase of [name, name.replace(GOES_ON, '')]) {
    const words = phrase.split(' ');
    for (const start of [0, 1, 2, 3]) {
      const ending = words.slice(start).join(' ');
      const isTelling = /\s|^(?:constraints|risks)$/.test(ending) || (start === 0 && ending === 'questions');
      if (isTelling && isListTopic(TOPICS.get(ending))) return TOPICS.get(ending);
    }
  }
  return undefined;
}

/** A heading has more freedom than a label: "Login acceptance criteria", "Phase 2: Exit criteria", "Goal: ship it". */
export function topicOfHeading(title: string, depth: number): { topic: Topic; rest?: string } | undefined {
  const whole = topicOf(title);
  if (whole) return { topic: whole };
  const [, before = '', after = ''] = /^(.+?)(?:[:：]| [-–—] )(.+)$/.exec(title) ?? [];
  const leading = topicOf(before) ?? (depth > 1 ? topicInLongerTitle(before) : undefined);
  if (leading) return { topic: leading, rest: after.trim() };
  const topic = topicInLongerTitle(after || title);
  // A document's title, or a step of a plan, may well be about constraints or risks.
  const isSection = /criteria|scenarios|done/i.test(after || title) || (depth > 1 && !after);
  return topic && isSection ? { topic } : undefined;
}
