export interface IntendedDifference {
  /** As docs/differences.md gives it. */
  reason: string;
  api: string;
  scenarios: string[];
  /** In the notation of `differences`. They must all appear, and no others. */
  always?: string[];
  /** Further ones, at one end of the versions only. */
  oldest?: string[];
  newest?: string[];
}
