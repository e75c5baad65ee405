import type { BrokerSettings } from '../controller/config/broker-settings.ts';
import type { Controller } from '../controller/controller.ts';
import type { Links } from '../replication/links.ts';
import type { System } from '../system/system.ts';
import type { BrokerNode } from './broker-node.ts';
import type { ClusterOptions } from './options.ts';
import type { WatchedDisk } from './storage/watched-disk.ts';
import type { Timeline } from './timeline.ts';

/** A cluster, as the code that it runs itself sees it. */
export interface ClusterParts {
  nodes: readonly BrokerNode[];
  readonly options: ClusterOptions;
  readonly environment: { system: System; settings: BrokerSettings };
  readonly clusterId: string;
  readonly controller: Controller;
  readonly timeline: Timeline;
  readonly links: Links;
  readonly system: System;
  readonly disk: WatchedDisk;
  requireNode(id: number): BrokerNode;
  newNode(): BrokerNode;
  enlist(node: BrokerNode): void;
  requireRunning(): void;
  inTurn<Value>(action: () => Promise<Value> | Value): Promise<Value>;
}
