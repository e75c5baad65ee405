/** Works out which log directories make one broker. */
import type { FoundLogDirectory } from './discover.ts';
import { readIdentity } from './meta-properties.ts';

export interface FoundBroker {
  /** Its node id or, where that is missing or taken, a number above every node id. */
  id: number;
  nodeId: number | null;
  clusterId: string | null;
  directories: FoundLogDirectory[];
}

/**
 * Directories with one node id are one broker, unless they hold the same partition or have the same
 * directory id. No broker could start on those, so they are copies, and each stands alone.
 */
export function groupByBroker(directories: readonly FoundLogDirectory[]): FoundBroker[] {
  const byNode = new Map<string, { broker: FoundBroker; claims: Set<string> }[]>();
  const brokers: FoundBroker[] = [];
  for (const directory of directories) {
    const { nodeId, clusterId, directoryId } = readIdentity(directory.files);
    const claims = directory.partitions
      .filter(({ fate }) => fate === null)
      .map(({ topic, partition }) => `${topic}-${partition}`)
      .concat(directoryId === null ? [] : `/${directoryId}`);
    const key = nodeId === null ? directory.path : `${nodeId} ${clusterId}`;
    const namesakes = byNode.get(key) ?? [];
    byNode.set(key, namesakes);
    let home = namesakes.find((other) => !claims.some((claim) => other.claims.has(claim)));
    if (!home) {
      home = { broker: { id: 0, nodeId, clusterId, directories: [] }, claims: new Set() };
      namesakes.push(home);
      brokers.push(home.broker);
    }
    home.broker.directories.push(directory);
    for (const claim of claims) home.claims.add(claim);
  }

  const rank = ({ nodeId }: FoundBroker): number => nodeId ?? Number.MAX_SAFE_INTEGER;
  brokers.sort((a, b) => rank(a) - rank(b));
  let spare = brokers.findLast(({ nodeId }) => nodeId !== null)?.nodeId ?? -1;
  return brokers.map((broker, place) => {
    const { nodeId } = broker;
    return { ...broker, id: nodeId === null || nodeId === brokers[place - 1]?.nodeId ? ++spare : nodeId };
  });
}
