import { runApplications } from './applications/scenario.ts';
import {
  APPLICATION_MILESTONES,
  DISK_MILESTONES,
  POWER_MILESTONES,
  type Journal,
  type Milestone,
  REPLICATION_MILESTONES,
} from './journal.ts';
import { runPowerCuts } from './power/scenario.ts';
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
  {
    name: 'replication-on-failing-disk',
    run: (seed) => runReplication(seed, true),
    milestones: DISK_MILESTONES,
    testSeeds: 12,
  },
  {
    name: 'applications-on-failing-disk',
    run: (seed) => runApplications(seed, true),
    milestones: DISK_MILESTONES,
    testSeeds: 2,
  },
  { name: 'power-cuts', run: runPowerCuts, milestones: POWER_MILESTONES, testSeeds: 16 },
];

export function replayCommand({ name }: Scenario, seed: number) {
  return `npm run simulate -- --scenario ${name} --seed ${seed}`;
}
