import * as z from 'zod';
import { forEachPaced } from '../../pace.ts';
import { addProblem, type Findings, type LintFindings, noProblems, shortLine } from '../findings.ts';
import { Unreadable } from '../unreadable.ts';
import { longList, shaped, shown } from './json-shape.ts';

const text = z.string().nullish();
const index = z.number().nullish();
const part = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).nullish();
const list = <Shape extends z.ZodRawShape>(shape: Shape) => z.array(z.object(shape)).nullish();

const message = shown(z.object({ text }));
const rules = list({ id: text, defaultConfiguration: part({ level: text }) });
const runSchema = z.object({
  tool: part({ driver: part({ rules }), extensions: list({ rules }) }),
  invocations: list({
    executionSuccessful: z.boolean().nullish(),
    startTimeUtc: text,
    toolExecutionNotifications: list({ message }),
    ruleConfigurationOverrides: list({ descriptor: part({ id: text, index }), configuration: part({ level: text }) }),
  }),
  results: longList.nullish(),
});
const resultSchema = z.object({
  level: text,
  kind: text,
  baselineState: text,
  ruleId: text,
  ruleIndex: index,
  rule: part({ id: text, index, toolComponent: part({ index }) }),
  suppressions: list({ status: text }),
  message,
  locations: shown(
    list({ physicalLocation: part({ artifactLocation: part({ uri: text }), region: part({ startLine: index }) }) }),
  ),
});
const logSchema = z.object({ version: z.string(), runs: longList.nullish() });

type Run = z.infer<typeof runSchema>;
type Result = z.infer<typeof resultSchema>;

const isSuppressed = ({ suppressions }: Result) =>
  !!suppressions?.length && suppressions.every(({ status }) => (status ?? 'accepted') === 'accepted');

/** Gives the level that a run configures for a result's rule. */
function ruleLevels({ tool, invocations }: Run): (result: Result) => string | null | undefined {
  const driverRules = tool?.driver?.rules ?? [];
  const allRules = [...(tool?.extensions ?? []).flatMap((extension) => extension.rules ?? []), ...driverRules];
  const byId = new Map(allRules.map((rule) => [rule.id, rule]));
  const overrides = new Map(
    (invocations ?? [])
      .flatMap((invocation) => invocation.ruleConfigurationOverrides ?? [])
      .map(({ descriptor, configuration }) => [
        descriptor?.id ?? driverRules[descriptor?.index ?? -1]?.id,
        configuration?.level,
      ]),
  );
  return ({ rule: reference, ruleId, ruleIndex }) => {
    const componentRules = tool?.extensions?.[reference?.toolComponent?.index ?? -1]?.rules ?? driverRules;
    const id = ruleId ?? reference?.id;
    const rule = componentRules[ruleIndex ?? reference?.index ?? -1] ?? byId.get(id);
    return overrides.get(rule?.id ?? id) ?? rule?.defaultConfiguration?.level;
  };
}

async function addRun(found: LintFindings, run: Run): Promise<void> {
  for (const { executionSuccessful, startTimeUtc, toolExecutionNotifications } of run.invocations ?? []) {
    const why = toolExecutionNotifications?.[0]?.message?.text;
    if (executionSuccessful === false) throw new Unreadable(`says its tool failed${why ? ` (${shortLine(why)})` : ''}`);
    if (startTimeUtc) found.stamps.push(startTimeUtc);
  }
  // In SARIF, a clean run has an empty list, and no list means that nothing was analysed. Some tools omit it anyway.
  if (!run.results && !run.invocations?.some(({ executionSuccessful }) => executionSuccessful)) {
    throw new Unreadable('has a run with no list of results, which does not show that its tool finished');
  }
  const ruleLevel = ruleLevels(run);
  await forEachPaced(run.results ?? [], (entry) => {
    const result = shaped(resultSchema, entry, 'SARIF');
    if (isSuppressed(result) || result.baselineState === 'absent') return;
    const isFailure = (result.kind ?? 'fail') === 'fail';
    const level = (result.level ?? (isFailure ? (ruleLevel(result) ?? 'warning') : 'none')).toLowerCase();
    if (level !== 'error' && level !== 'warning') return;
    const place = result.locations?.[0]?.physicalLocation;
    addProblem(level === 'error' ? found.errors : found.warnings, {
      file: place?.artifactLocation?.uri?.replace(/^file:\/\//, ''),
      line: place?.region?.startLine,
      message: result.message?.text ?? undefined,
      rule: result.ruleId ?? result.rule?.id,
    });
  });
}

export async function readSarif(document: unknown): Promise<Findings> {
  const { version, runs } = shaped(logSchema, document, 'SARIF');
  if (!version.startsWith('2.')) throw new Unreadable(`is SARIF ${shortLine(version)}. Have the tool write SARIF 2.1`);
  if (!runs?.length) throw new Unreadable('has no runs, so nothing was analysed');
  const found = noProblems();
  for (const run of runs) await addRun(found, shaped(runSchema, run, 'SARIF'));
  return found;
}
