import { forEachPaced } from '../pace.ts';
import { CoverageUnion } from './coverage-union.ts';
import { addNames, type Findings, noNames, noProblems } from './findings.ts';
import { LIMITS } from './limits.ts';
import { leastCovered } from './output/coverage-table.ts';
import { addCounts, noTests, type Report, type ReportDetails } from './report.ts';
import { latestMeaning } from './run-time.ts';
import { Unreadable } from './unreadable.ts';

const KIND_NAMES = { tests: 'test', coverage: 'coverage', lint: 'lint' };

const firstFew = (...lists: string[][]) => lists.flat().slice(0, LIMITS.examples);

/** One report from files of one kind. It is as old as its oldest part. */
export class MergedReport {
  #first: { path: string; kind: Findings['kind'] } | undefined;
  #ranAt = Number.POSITIVE_INFINITY;
  #isOpenEnded = false;
  readonly #tests = noTests();
  readonly #names = noNames();
  readonly #lint = noProblems();
  readonly #coverage = new CoverageUnion();

  async add(path: string, writtenAt: number, findings: Findings): Promise<void> {
    this.#first ??= { path, kind: findings.kind };
    if (this.#first.kind !== findings.kind) {
      throw new Unreadable(
        `is a ${KIND_NAMES[findings.kind]} report, ` +
          `but ${this.#first.path} is a ${KIND_NAMES[this.#first.kind]} report. Narrow the glob to one kind`,
      );
    }
    await forEachPaced(findings.stamps, (stamp) => {
      this.#ranAt = Math.min(this.#ranAt, latestMeaning(stamp, writtenAt) ?? this.#ranAt);
    });
    this.#isOpenEnded ||= !!findings.isOpenEnded;
    if (findings.kind === 'coverage') return this.#coverage.add({ path, coverage: findings.coverage });
    if (findings.kind === 'tests') {
      addCounts(this.#tests, findings);
      addNames(this.#names, findings.names);
      this.#tests.failures = firstFew(this.#tests.failures, findings.failures);
      return;
    }
    for (const level of ['errors', 'warnings'] as const) {
      const problems = this.#lint[level];
      problems.count += findings[level].count;
      problems.examples = firstFew(problems.examples, findings[level].examples);
    }
  }

  async details(): Promise<ReportDetails> {
    return {
      isOpenEnded: this.#isOpenEnded,
      tests: this.#names,
      leastCovered: leastCovered(await this.#coverage.files()),
    };
  }

  async report(): Promise<Report> {
    const dated = Number.isFinite(this.#ranAt) && { ranAt: this.#ranAt };
    if (this.#first?.kind === 'coverage') {
      const { lines, branches } = await this.#coverage.totals();
      return { kind: 'coverage', ...lines, ...(branches.total > 0 && { branches }), ...dated };
    }
    if (this.#first?.kind !== 'lint') return { ...this.#tests, ...dated };
    const { errors, warnings } = this.#lint;
    const problems = firstFew(errors.examples, warnings.examples);
    return { kind: 'lint', errors: errors.count, warnings: warnings.count, problems, ...dated };
  }
}
