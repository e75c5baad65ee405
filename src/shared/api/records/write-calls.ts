import { z } from 'zod';
import { MAX_INT64 } from '../../offsets.ts';
import { bytes, call, count, int64, topic } from '../call.ts';
import type { ProduceResult } from '../cluster.ts';
import { recordId, selection } from './arguments.ts';
import {
  type EditablePayload,
  type EditableRecord,
  INPUT_FORMATS,
  MAX_EDITED_HEADERS,
  MAX_RECORDS_PER_SECOND,
  type TrafficSample,
} from './writing.ts';

const format = z.enum(INPUT_FORMATS);
const slot = z.strictObject({ part: z.enum(['key', 'value']), header: count.optional() });
const payload = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('bytes'), bytes }),
  z.strictObject({
    kind: z.literal('text'),
    format,
    text: z.string(),
    isLikeOriginal: z.boolean().optional(),
  }),
  z.strictObject({ kind: z.literal('original'), slot }),
]);
const headers = z.array(z.strictObject({ key: payload, value: payload.nullable() })).max(MAX_EDITED_HEADERS);
const record = {
  topic,
  partition: count.nullable(),
  key: payload.nullable(),
  value: payload.nullable(),
  headers,
};
const end = z.strictObject({ lastStableOffset: int64, logEndOffset: int64 });

export const writeCalls = {
  /** One record, with `acks=1`, or `all` on a remote cluster. `original` is the record that it is an edited copy of. */
  'topics.produce': call({
    ...record,
    headers: z.union([headers, z.literal('original')]),
    timestamp: z
      .bigint()
      .min(-MAX_INT64 - 1n)
      .max(MAX_INT64)
      .optional(),
    original: z.strictObject(recordId).optional(),
  }).returns<ProduceResult>(),
  'resend.record': call(recordId).returns<EditableRecord>(),
  /** One payload of it again, in another format. */
  'resend.payload': call({ ...recordId, slot, format }).returns<EditablePayload>(),

  /** The first few records of a template: a record whose texts may hold placeholders. */
  'traffic.preview': call(record).returns<TrafficSample[]>(),
  /** A job with a `TrafficReport`. Without a `count` it runs until it is cancelled. */
  'traffic.start': call({
    ...record,
    recordsPerSecond: z.number().positive().max(MAX_RECORDS_PER_SECOND),
    count: count.min(1).nullable(),
  }).returns<string>(),
};

/** They write to the cluster that they read. An opened path's records go to the local one. */
export const sendCalls = {
  /** The topics that records can be sent to. */
  'send.targets': call({}).returns<string[]>(),
  /** A job with a `SendSurvey`. */
  'send.survey': call({ selection }).returns<string>(),
  /** A job that reports how many records went. It writes nothing unless the topic takes them all. */
  'send.start': call({
    selection,
    ends: z.map(topic, z.map(count, end)),
    topic,
    partitions: z.enum(['by-key', 'same']),
    timestamps: z.enum(['now', 'kept']),
    includesUncommitted: z.boolean(),
  }).returns<string>(),
};
