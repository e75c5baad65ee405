/** What classic consumers put inside the opaque bytes of JoinGroup and SyncGroup: a version, then a message. */
import { encodePrefixed } from '../coordinator/record-schema.ts';
import type { MessageCodec } from '../protocol/api-codec.ts';
import {
  type ConsumerProtocolAssignment,
  ConsumerProtocolAssignmentCodec,
  type TopicPartition,
} from '../protocol/generated/consumer-protocol-assignment.ts';
import {
  type ConsumerProtocolSubscription,
  ConsumerProtocolSubscriptionCodec,
} from '../protocol/generated/consumer-protocol-subscription.ts';
import { MalformedMessage, Reader } from '../protocol/reader.ts';

export const CONSUMER_PROTOCOL_TYPE = 'consumer';

/** Null if the bytes are something else. */
export function readSubscription(bytes: Buffer): ConsumerProtocolSubscription | null {
  // Some clients claim a version whose fields they leave out. The topics come first in all.
  return read(ConsumerProtocolSubscriptionCodec, bytes) ?? read(ConsumerProtocolSubscriptionCodec, bytes, 0);
}

/** Null if the bytes are something else. A member that its leader passed over has none. */
export function readAssignment(bytes: Buffer): ConsumerProtocolAssignment | null {
  if (bytes.length === 0) return { assignedPartitions: [], userData: null };
  return read(ConsumerProtocolAssignmentCodec, bytes);
}

/** In the version of the member's own subscription, which it is sure to read. */
export function writeAssignment(assignedPartitions: TopicPartition[], subscription: Buffer): Buffer {
  const codec = ConsumerProtocolAssignmentCodec;
  const version = Math.min(subscription.readInt16BE(0), codec.versions.max);
  return encodePrefixed(version, codec, version, { assignedPartitions, userData: null });
}

function read<Message>(
  codec: MessageCodec<Message>,
  bytes: Buffer,
  maxVersion = codec.versions.max,
): Message | null {
  try {
    const reader = new Reader(bytes);
    const version = reader.int16();
    // Later versions only add fields at the end.
    return version < 0 ? null : codec.read(reader, Math.min(version, maxVersion));
  } catch (error) {
    if (error instanceof MalformedMessage) return null;
    throw error;
  }
}
