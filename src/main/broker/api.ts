import type { BrokerSettings } from '../controller/config/broker-settings.ts';
import type { Controller } from '../controller/controller.ts';
import type { GroupCoordinator } from '../groups/coordinator.ts';
import type { ApiCodec, Draft } from '../protocol/api-codec.ts';
import { encodeResponseFrame, readRequestBody } from '../protocol/frames.ts';
import type { Reader } from '../protocol/reader.ts';
import type { VersionRange } from '../protocol/version-range.ts';
import type { ReplicaManager } from '../replication/replica-manager.ts';
import type { Clock } from '../system/clock.ts';
import type { TransactionCoordinator } from '../transactions/coordinator.ts';
import type { RefusalReporter } from './refusals/refusal-reporter.ts';

export interface Endpoint {
  id: number;
  host: string;
  port: number;
}

/** Clients are told the addresses of the listener that they asked, as in Kafka. */
export type ListenerName = 'host' | 'containers';

/** What one broker gives its request handlers. */
export interface Services {
  brokerId: number;
  logDir: string;
  clusterId: string;
  clock: Clock;
  settings: BrokerSettings;
  controller: Controller;
  replicas: ReplicaManager;
  groups: GroupCoordinator;
  transactions: TransactionCoordinator;
  /** This broker or another; null while that is down, or a fault has cut the link. */
  reach: (brokerId: number) => Services | null;
  /** At the addresses of the listener that the request came to. */
  liveBrokers: () => readonly Endpoint[];
  onProduced: (recordCount: number) => void;
}

/** What is known of a connection's other end, from its requests so far. */
export interface Client {
  host: string;
  id: string | null;
  software: string | null;
  requestCount: number;
  lastRequest: string | null;
}

export interface RequestContext {
  client: Client;
  version: number;
  clientId: string | null;
  /** Aborts when the client has gone, or the broker stops. */
  signal: AbortSignal;
  refusals: RefusalReporter;
  /** Runs the steps in order, and serves other clients in between if they take long. Null if none had to wait. */
  inSlices: (steps: readonly (() => unknown)[]) => Promise<void> | null;
}

/** Thrown where the protocol has no reply for a fault, so that closing the connection is the only cue. */
export class CloseConnection extends Error {
  override readonly name = 'CloseConnection';

  constructor(
    /** A clause that can open a sentence, without a full stop. */
    message: string,
    readonly advice = 'Correct what the client sends.',
  ) {
    super(message);
  }
}

/** A response frame in chunks, or null for a request that gets none. */
export type Reply = Buffer[] | null;

export interface Api {
  key: number;
  name: string;
  /** What ApiVersions offers. */
  advertised: VersionRange;
  served: VersionRange;
  respond(
    reader: Reader,
    correlationId: number,
    services: Services,
    context: RequestContext,
  ): Reply | Promise<Reply>;
}

interface Handler<Request, Response> {
  versions: VersionRange;
  advertised?: VersionRange;
  /** Answers without a promise where it can: that is most of a broker's work. */
  handle(
    request: Request,
    services: Services,
    context: RequestContext,
  ): Draft<Response> | null | Promise<Draft<Response> | null>;
}

export function defineApi<Request, Response>(
  codec: ApiCodec<Request, Response>,
  handler: NoInfer<Handler<Request, Response>>,
): Api {
  return {
    key: codec.key,
    name: codec.name,
    advertised: handler.advertised ?? handler.versions,
    served: handler.versions,
    respond(reader, correlationId, services, context) {
      const request = readRequestBody(codec, context.version, reader);
      const encode = (response: Draft<Response> | null): Reply => {
        context.refusals.end(request as object, response as object | null);
        return response === null
          ? null
          : encodeResponseFrame(codec, context.version, correlationId, response);
      };
      const response = handler.handle(request, services, context);
      return response instanceof Promise ? response.then(encode) : encode(response);
    },
  };
}

/** The values that occur more than once, which Kafka refuses in most admin requests. */
export function repeated<Value>(values: readonly Value[]): Set<Value> {
  const seen = new Set<Value>();
  return new Set(values.filter((value) => seen.has(value) || !seen.add(value)));
}
