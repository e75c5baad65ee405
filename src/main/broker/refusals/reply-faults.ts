/**
 * Finds the errors in any reply. Kafka's messages name their fields alike, so one walk serves every
 * API, and a new handler cannot forget to report.
 */
import { MAX_PARTITIONS } from '../../../shared/limits.ts';
import { ErrorCode } from '../../protocol/error-code.ts';

/** What a part of a message is about. */
interface Place {
  subject?: string;
  topic?: string;
  topicId?: string;
  partition?: number;
}

export interface ReplyFault extends Place {
  code: number;
  /** A handler may give one even where the protocol has no field for it. */
  message: string | null;
}

interface Part {
  errorCode?: number;
  partitionErrorCode?: number;
  errorMessage?: string | null;
  groupId?: string;
  transactionalId?: string | null;
  key?: unknown;
  resourceType?: number;
  resourceName?: string;
  name?: string | null;
  topic?: string;
  topicId?: string;
  index?: number;
  partition?: number;
  partitionId?: number;
  partitionIndex?: number;
}

const TOPIC_RESOURCE = 2;
/** More than a request about what exists can have. */
const MAX_FAULTS = 2 * MAX_PARTITIONS;

export function findFaults(request: object, reply: object): ReplyFault[] {
  const faults: ReplyFault[] = [];
  const path: Part[] = [request];

  // Every fetch and produce comes through here, so nothing is built until an error is found.
  function visit(part: Part & Record<string, unknown>): void {
    path.push(part);
    const code = part.errorCode ?? part.partitionErrorCode ?? ErrorCode.NONE;
    if (code !== ErrorCode.NONE && faults.length < MAX_FAULTS) {
      faults.push({ ...path.reduce(narrow, {}), code, message: part.errorMessage ?? null });
    }
    for (const field in part) {
      const value = part[field];
      if (!Array.isArray(value) || typeof value[0] !== 'object') continue;
      for (const element of value) visit(element as typeof part);
    }
    path.pop();
  }

  visit(reply as Record<string, unknown>);
  return faults;
}

function narrow(place: Place, part: Part): Place {
  const { groupId, transactionalId, key, resourceType, resourceName } = part;
  const isTopic = resourceType === TOPIC_RESOURCE;
  const other = typeof key === 'string' ? key : isTopic ? undefined : resourceName;
  return {
    subject: groupId || transactionalId || other || place.subject,
    topic: part.name || part.topic || (isTopic ? resourceName : place.topic),
    topicId: part.topicId ?? place.topicId,
    partition: part.partitionIndex ?? part.index ?? part.partition ?? part.partitionId ?? place.partition,
  };
}
