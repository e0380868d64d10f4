import type { Goal } from './schema.ts';

export const runsWithout = (names: string[]): string =>
  `The checks run without ${names.join(', ')}: goald stores no secret and was restarted, and no file or check names that.`;

/** What the user should know about the variables that the goal's checks do not get. */
export function environmentRemarks({ withheld, missing }: Goal['environment']): string[] {
  return [
    ...(withheld.length > 0 ? [`Withheld from the checks: ${withheld.join(', ')}. --pass-env NAME passes one.`] : []),
    ...(missing.length > 0 ? [runsWithout(missing)] : []),
  ];
}
