import type { End } from '../stage.ts';
import { IN_COORDINATORS } from './coordinators.ts';
import { IN_TOPICS } from './topics.ts';

/** Every place where Cordwood knowingly answers otherwise than Kafka 4.4.0. */
export const INTENDED_DIFFERENCES = [...IN_TOPICS, ...IN_COORDINATORS];

export function intendedDifferences(api: string, scenario: string, end: End): string[] {
  return INTENDED_DIFFERENCES.filter((row) => row.api === api && row.scenarios.includes(scenario))
    .flatMap((row) => [...(row.always ?? []), ...(row[end] ?? [])])
    .toSorted();
}
