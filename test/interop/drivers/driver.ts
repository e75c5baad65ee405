export type Settings = Record<string, string>;

export interface Delivery {
  partition: number;
  offset: number;
  value: string;
}

/** What a driver reports unasked. */
export interface Reports {
  records: Delivery[];
  /** Errors that reached the application from its consumer. */
  failures: string[];
  /** The calls of the rebalance listener that name partitions. Only the Java driver reports them. */
  rebalances: { change: 'assigned' | 'revoked' | 'lost'; partitions: number[] }[];
}

/**
 * One client library in the hands of an application. Everything has the library's default settings, except
 * that a group without offsets starts from the earliest record. Each record's key is its value.
 */
export interface Commands {
  create(topic: string, partitionCount: number): Promise<void>;
  produce(topic: string, values: readonly string[]): Promise<void>;
  /** Starts the driver's one consumer. `settings` have Java's names, and Java also takes a `/pattern/`. */
  join(group: string, topic: string, settings?: Settings): Promise<void>;
  leave(): Promise<void>;
  /** Makes the producer transactional. */
  init(transactionalId: string): Promise<void>;
  begin(): Promise<void>;
  end(outcome: Outcome): Promise<void>;
  /** Joins the group, and copies `count` records in one transaction, with their offsets. */
  copy(group: string, from: string, to: string, count: number, outcome: Outcome): Promise<void>;
}

export type Outcome = 'commit' | 'abort';

/** A library implements the commands that its tests use. */
export type Session = Partial<Commands> & {
  /** What the library has logged, for when a test fails. */
  log?(): string;
  close(): Promise<void>;
};

export type StartSession = (bootstrap: string, reports: Reports) => Session | Promise<Session>;

export type Driver = Commands & Reports;
