import type { JoinGroupRequestProtocol } from '../../protocol/generated/join-group.ts';
import type { Refusal } from '../../protocol/refusal.ts';
import type { Caller, MemberIdentity } from '../group.ts';
import { fencedInstance, unknownMember } from '../refusals.ts';

export interface ClassicMember extends Caller {
  readonly id: string;
  readonly instanceId: string | null;
  readonly sessionTimeoutMs: number;
  readonly rebalanceTimeoutMs: number;
  /** Its assignors, the preferred one first, each with a subscription that only clients need to read. */
  readonly protocols: readonly JoinGroupRequestProtocol[];
  assignment: Buffer;
}

export const NO_BYTES: Buffer = Buffer.alloc(0);

/** A classic group's members, in order of joining, and which protocols they have in common. */
export class Roster {
  private readonly byId = new Map<string, ClassicMember>();
  private readonly idsByInstance = new Map<string, string>();
  private readonly supporters = new Map<string, number>();

  constructor(private readonly groupId: string) {}

  get size(): number {
    return this.byId.size;
  }

  all(): ClassicMember[] {
    return [...this.byId.values()];
  }

  get(id: string): ClassicMember | undefined {
    return this.byId.get(id);
  }

  withInstance(instanceId: string | null): ClassicMember | undefined {
    const id = instanceId === null ? undefined : this.idsByInstance.get(instanceId);
    return id === undefined ? undefined : this.byId.get(id);
  }

  require({ memberId, groupInstanceId }: MemberIdentity): ClassicMember {
    const member = groupInstanceId === null ? this.get(memberId) : this.withInstance(groupInstanceId);
    if (member?.id === memberId) return member;
    throw this.refusalFor(member, { memberId, groupInstanceId });
  }

  /** Adds a member, or takes the place of the one with its id. */
  put(member: ClassicMember): void {
    this.count(this.byId.get(member.id), -1);
    this.count(member, 1);
    this.byId.set(member.id, member);
    if (member.instanceId !== null) this.idsByInstance.set(member.instanceId, member.id);
  }

  remove(member: ClassicMember): void {
    this.count(this.byId.get(member.id), -1);
    this.byId.delete(member.id);
    if (member.instanceId !== null) this.idsByInstance.delete(member.instanceId);
  }

  sharedProtocols(): string[] {
    return [...this.supporters].filter(([, count]) => count === this.size).map(([name]) => name);
  }

  /** Each member votes for the first of its protocols that all support. */
  electProtocol(): string | null {
    const votes = new Map(this.sharedProtocols().map((name) => [name, 0]));
    for (const { protocols } of this.byId.values()) {
      const choice = protocols.find(({ name }) => votes.has(name))?.name;
      if (choice !== undefined) votes.set(choice, (votes.get(choice) ?? 0) + 1);
    }
    return [...votes].sort(([, a], [, b]) => b - a)[0]?.[0] ?? null;
  }

  /** The group waits as long as its most patient member would. */
  rebalanceTimeoutMs(): number {
    return this.all().reduce((longest, member) => Math.max(longest, member.rebalanceTimeoutMs), 0);
  }

  private refusalFor(holder: ClassicMember | undefined, claimed: MemberIdentity): Refusal {
    return holder && claimed.groupInstanceId !== null
      ? fencedInstance(this.groupId, claimed.groupInstanceId)
      : unknownMember(this.groupId, claimed.memberId);
  }

  private count(member: ClassicMember | undefined, change: number): void {
    for (const name of new Set(member?.protocols.map((protocol) => protocol.name))) {
      const count = (this.supporters.get(name) ?? 0) + change;
      if (count === 0) this.supporters.delete(name);
      else this.supporters.set(name, count);
    }
  }
}

export function subscriptionOf({ protocols }: ClassicMember, protocolName: string | null): Buffer {
  return protocols.find(({ name }) => name === protocolName)?.metadata ?? NO_BYTES;
}
