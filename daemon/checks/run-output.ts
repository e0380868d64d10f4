import type { Report, UnreadableReport } from '../../shared/reports/report.ts';
import type { CommandEnd } from './command-end.ts';

/** All that a run, or a look at a report, brought back. */
export interface RunOutput {
  end?: CommandEnd;
  text: string;
  /** The output with its secrets masked: the only form that may be shown. */
  redacted: string;
  report?: Report | UnreadableReport;
  /** The checkout that the check ran in, which is left out of names. */
  root?: string;
  match?: { value?: number };
}
