/** Without ACLs everything is allowed. Each bit is one of Kafka's operation codes. */

const Operation = {
  read: 3,
  write: 4,
  create: 5,
  delete: 6,
  alter: 7,
  describe: 8,
  clusterAction: 9,
  describeConfigs: 10,
  alterConfigs: 11,
  idempotentWrite: 12,
};

const COMMON = ['create', 'alter', 'describe', 'describeConfigs', 'alterConfigs'] as const;

export const ALL_TOPIC_OPERATIONS = bits([...COMMON, 'read', 'write', 'delete']);
export const ALL_GROUP_OPERATIONS = bits(['read', 'describe', 'delete', 'describeConfigs', 'alterConfigs']);
export const ALL_CLUSTER_OPERATIONS = bits([...COMMON, 'clusterAction', 'idempotentWrite']);

function bits(operations: (keyof typeof Operation)[]): number {
  return operations.reduce((all, operation) => all | (1 << Operation[operation]), 0);
}
