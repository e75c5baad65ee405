import type { Controller } from '../../controller/controller.ts';
import type { System } from '../../system/system.ts';
import type { BrokerNode } from '../broker-node.ts';
import type { Timeline } from '../timeline.ts';

/** As much of a cluster as it takes to look at groups and transactions across its brokers. */
export interface LiveCluster {
  readonly system: System;
  readonly controller: Controller;
  readonly timeline: Timeline;
  readonly nodes: readonly BrokerNode[];
  findNode(id: number): BrokerNode | undefined;
}
