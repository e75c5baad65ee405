import { findLeader } from './lookups.ts';
import { ClientConnection } from './network.ts';
import type { World } from './world.ts';

/** A client of one partition. It believes its metadata until a request fails, and sometimes after. */
export abstract class Client {
  protected leader: { port: number; epoch: number } | null = null;
  private connection: ClientConnection | null = null;

  constructor(
    protected readonly world: World,
    protected readonly topic: string,
    protected readonly index: number,
  ) {}

  /** One exchange with the leader. False if it came to nothing. */
  abstract work(): Promise<boolean>;

  protected get history() {
    return this.world.metadata.find(this.topic, this.index);
  }

  /** Null if no leader is known. */
  protected async connect() {
    this.leader ??= await findLeader(this.world, this.topic, this.index);
    if (!this.leader) return null;
    if (!this.connection?.isOpen) {
      this.connection = new ClientConnection(this.world.network, this.leader.port);
    }
    return this.connection;
  }

  protected disconnect() {
    this.connection?.close();
    if (this.world.random.chance(0.8)) this.leader = null;
  }
}
