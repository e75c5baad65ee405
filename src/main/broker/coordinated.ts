/** What the handlers of group and transaction requests have in common. */
import { requirePartition, type Topic } from '../controller/metadata-image.ts';
import type { Caller } from '../groups/group.ts';
import type { GroupShard } from '../groups/shard.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { orRefusal, Refusal } from '../protocol/refusal.ts';
import type { TransactionShard } from '../transactions/shard.ts';
import type { RequestContext, Services } from './api.ts';

/** Runs `action` on a group's shard, and holds its result back until what it saw or wrote is replicated. */
export async function inGroupShard<Value>(
  { groups }: Pick<Services, 'groups'>,
  groupId: string,
  action: (shard: GroupShard) => Value,
): Promise<Value> {
  const shard = groups.shardFor(groupId);
  const value = action(shard);
  await shard.context.log.committed();
  return value;
}

export function transactionShard({ transactions }: Services, transactionalId: string): TransactionShard {
  if (transactionalId === '') {
    throw new Refusal(ErrorCode.INVALID_REQUEST, 'transactional.id cannot be empty.');
  }
  return transactions.shardFor(transactionalId);
}

export function checkGroupId(groupId: string): void {
  if (groupId === '') throw new Refusal(ErrorCode.INVALID_GROUP_ID, 'The consumer needs a group.id.');
}

/** Kafka's form of a host has a leading slash, and its tools print it so. */
export function callerOf({ clientId, client }: RequestContext): Caller {
  return { clientId: clientId ?? '', clientHost: `/${client.host}` };
}

export function topicOfPartition({ controller }: Services, name: string, index: number): Topic | Refusal {
  return orRefusal(() => requirePartition(controller.requireTopic(name), index).topic);
}

/** A client that predates PRODUCER_FENCED gets the code that stood for it. */
export function withOlderFencing<Value>(outcome: Value, knowsProducerFenced: boolean): Value | Refusal {
  const isFenced = outcome instanceof Refusal && outcome.code === ErrorCode.PRODUCER_FENCED;
  return isFenced && !knowsProducerFenced
    ? new Refusal(ErrorCode.INVALID_PRODUCER_EPOCH, outcome.message)
    : outcome;
}
