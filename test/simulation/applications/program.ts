import type { ApiCodec, Draft } from '../../../src/main/protocol/api-codec.ts';
import { ErrorCode, errorName } from '../../../src/main/protocol/error-code.ts';
import { findCoordinator, findLeader } from '../lookups.ts';
import { ClientConnection } from '../network.ts';
import type { Ledger } from './ledger.ts';
import type { Stage } from './stage.ts';

export type Target = Ledger | { group: string } | { transactionalId: string };

export interface Call<Request, Response> {
  api: ApiCodec<Request, Response>;
  version: number;
  to: Target;
  /** Built anew for each attempt. */
  request: () => NoInfer<Draft<Request>>;
  /** Where it is not the reply's own `errorCode`. */
  codeOf?: (response: NoInfer<Response>) => number;
  /** The refusals that the caller copes with. Any other that is not passing fails the run. */
  expects?: readonly number[];
}

/** Every client looks the broker up again after these, and repeats its request. */
const PASSING = new Set<number>([
  ErrorCode.NOT_COORDINATOR,
  ErrorCode.COORDINATOR_NOT_AVAILABLE,
  ErrorCode.COORDINATOR_LOAD_IN_PROGRESS,
  ErrorCode.CONCURRENT_TRANSACTIONS,
  ErrorCode.NOT_LEADER_OR_FOLLOWER,
  ErrorCode.NOT_ENOUGH_REPLICAS,
  ErrorCode.NOT_ENOUGH_REPLICAS_AFTER_APPEND,
  ErrorCode.REQUEST_TIMED_OUT,
]);

/** Unwinds a program that has been killed. */
class Killed extends Error {}

/** One run of a client application. It has one request under way at a time, and can stall or die before any. */
export class Program {
  isRunning = true;
  /** It stands still before its next request, or its next of one API, as in a pause for garbage collection. */
  stall: { ms: number; before?: string } | null = null;
  /** Asked to finish what it is doing, and end. */
  isStopping = false;
  isKilled = false;
  private readonly connections = new Map<string, ClientConnection>();

  constructor(
    readonly stage: Stage,
    readonly name: string,
  ) {}

  run(main: (program: Program) => Promise<unknown>) {
    void main(this)
      .catch((error: Error) => error instanceof Killed || this.fail(`threw ${error.stack}`))
      .finally(() => {
        this.isRunning = false;
        this.kill();
      });
    return this;
  }

  kill() {
    this.isKilled = true;
    for (const connection of this.connections.values()) connection.close();
  }

  note(line: string) {
    this.stage.world.journal.note(`${this.name} ${line}`);
  }

  fail(problem: string) {
    this.stage.world.journal.fail(`${this.name} ${problem}.`);
  }

  async pause(minMs: number, maxMs: number) {
    const { time, random } = this.stage.world;
    await time.pass(random.between(minMs, maxMs));
    if (this.isKilled) throw new Killed();
  }

  /** One attempt. Null if it should be made again. */
  async ask<Request, Response>(call: Call<Request, Response>) {
    const { api, version, to, request, expects = [] } = call;
    const { codeOf = (response: Response) => (response as { errorCode: number }).errorCode } = call;
    const { stall } = this;
    if (stall && api.name === (stall.before ?? api.name)) {
      this.stall = null;
      this.note(`stalls for ${stall.ms} ms before ${api.name}`);
      await this.pause(stall.ms, stall.ms);
    }
    const connection = await this.connect(to);
    const response = await connection?.request(api, version, request());
    if (this.isKilled) throw new Killed();
    this.stage.ledgers.catchUp();
    const code = response ? codeOf(response) : null;
    if (code) this.note(`gets ${errorName(code)} from ${api.name}`);
    if (!response || code === null || PASSING.has(code) || this.stage.world.excuses(code)) {
      connection?.close();
      await this.pause(50, 400);
      return null;
    }
    if (code && !expects.includes(code)) this.fail(`was refused ${api.name} with ${errorName(code)}`);
    return { ...response, code };
  }

  async insist<Request, Response>(call: Call<Request, Response>) {
    for (;;) {
      const answer = await this.ask(call);
      if (answer) return answer;
    }
  }

  private async connect(target: Target) {
    const { world } = this.stage;
    const [kind, key] =
      'group' in target
        ? (['group', target.group] as const)
        : 'transactionalId' in target
          ? (['transaction', target.transactionalId] as const)
          : (['partition', target.name] as const);
    const known = this.connections.get(`${kind} ${key}`);
    if (known?.isOpen) return known;
    const { topic, index } = target as Ledger;
    const found = await (kind === 'partition'
      ? findLeader(world, topic, index)
      : findCoordinator(world, kind, key));
    // The ledgers can see only a cluster that has finished starting.
    if (!found || !world.cluster || this.isKilled) return null;
    const connection = new ClientConnection(world.network, found.port);
    this.connections.set(`${kind} ${key}`, connection);
    return connection;
  }
}
