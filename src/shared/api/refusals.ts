/** One way in which one client keeps being refused. Texts from the client are cut to a bounded length. */
export interface RefusedRequest {
  id: number;
  firstMs: number;
  lastMs: number;
  /** Requests, however many partitions each one named. */
  count: number;
  /** Ascending. */
  brokers: number[];
  /** Null if it gave none, as when it does not speak Kafka's protocol at all. */
  clientId: string | null;
  software: string | null;
  /** Of the latest connection. */
  address: string | null;
  /** Such as "Produce"; null where no request could be read. */
  api: string | null;
  /** Kafka's name for it. Null where the protocol has no reply, so that the connection was closed. */
  error: string | null;
  /** A group, a transactional id or another resource that the request named. */
  subject: string | null;
  topic: string | null;
  /** The first few that the latest request was refused for, of `partitionCount`. */
  partitions: number[];
  partitionCount: number;
  reason: string;
  /** What to change. */
  advice: string;
}
