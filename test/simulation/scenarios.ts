import { runApplications } from './applications/scenario.ts';
import { APPLICATION_MILESTONES, type Journal, type Milestone, REPLICATION_MILESTONES } from './journal.ts';
import { runReplication } from './replication-scenario.ts';

export interface Scenario {
  name: string;
  run: (seed: number) => Promise<Journal>;
  milestones: readonly Milestone[];
  /** How many seeds `npm test` runs. */
  testSeeds: number;
}

export const SCENARIOS: Scenario[] = [
  { name: 'replication', run: runReplication, milestones: REPLICATION_MILESTONES, testSeeds: 300 },
  { name: 'applications', run: runApplications, milestones: APPLICATION_MILESTONES, testSeeds: 40 },
];

export function replayCommand({ name }: Scenario, seed: number) {
  return `npm run simulate -- --scenario ${name} --seed ${seed}`;
}
