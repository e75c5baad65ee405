import { partitionKey } from '../../../src/main/groups/consumer/assignment.ts';
import { OFFSETS_TOPIC } from '../../../src/shared/topic-name.ts';
import type { Ledger } from './ledger.ts';
import type { Member } from './member.ts';
import type { Stage } from './stage.ts';

/** Who holds what in one group, as its members believe. */
export class GroupHistory {
  readonly members = new Set<Member>();
  /** By classic generation and partition, the last member that was given it. */
  private readonly grants = new Map<string, string>();
  /** Each member id with every generation or epoch at which the replicated log has had it. */
  private readonly stored = new Set<string>();
  private protocol: string | null = null;

  constructor(
    private readonly stage: Stage,
    readonly id: string,
  ) {
    stage.ledgers.listeners.push((_entry, { topic }) => {
      if (topic !== OFFSETS_TOPIC) return;
      const { classic, consumer } = stage.states.group(id);
      for (const { memberId } of classic?.members ?? []) {
        this.stored.add(`${memberId} ${classic?.generation}`);
      }
      for (const memberId of consumer?.members.keys() ?? []) {
        this.stored.add(`${memberId} ${consumer?.progressOf(memberId).epoch}`);
      }
      const protocol = consumer ? 'consumer' : classic && 'classic';
      const size = consumer?.members.size ?? classic?.members.length;
      if (!protocol || !size) return;
      if (this.protocol && protocol !== this.protocol) {
        stage.world.journal.count(consumer ? 'upgrades' : 'downgrades');
      }
      this.protocol = protocol;
    });
  }

  get running() {
    return [...this.members].filter(({ program }) => !program.isKilled);
  }

  /** Called as a member takes up its assignment. */
  checkOwnership(member: Member) {
    const { journal } = this.stage.world;
    const { classic } = this.stage.states.group(this.id);
    if (!this.stored.has(`${member.id} ${member.epoch}`)) {
      member.program.fail('was told of an assignment before it was replicated');
    }
    if (!this.isUnfenced(member)) return;
    journal.count(classic ? 'classic assignments' : 'KIP-848 assignments');
    for (const partition of member.owned) {
      const grant = `${member.epoch} ${partition.name}`;
      // The classic protocol promises this only of the assignments of one generation.
      const rival = classic
        ? classic.members.find(
            ({ memberId }) => memberId !== member.id && memberId === this.grants.get(grant),
          )?.memberId
        : this.running.find(
            (other) => other !== member && other.owned.has(partition) && this.isUnfenced(other),
          )?.id;
      if (classic) this.grants.set(grant, member.id);
      if (rival) journal.fail(`In ${this.id}, ${partition.name} went to ${member.id} while ${rival} had it.`);
    }
  }

  /** Called as a member sends a commit, which may be stored only if the group has not gone on without it. */
  expectCommit({ id, epoch, protocol }: Member, partition: Ledger, label: string) {
    const { commits, states, world } = this.stage;
    commits.onReplicated.set(label, () => {
      const progress = states.group(this.id).consumer?.progressOf(id);
      const key = partitionKey(world.metadata.find(partition.topic, 0)!.topic.id, partition.index);
      const isOwner =
        !progress || progress.epoch === epoch || progress.assigned.has(key) || progress.revoking.has(key);
      if (isOwner && this.isUnfenced({ id, epoch, protocol })) return;
      world.journal.fail(`${this.id} stored ${label} for ${partition.name} from ${id}, which was fenced.`);
    });
  }

  /** Why the group is not yet at rest, or null if it is. */
  findUnrest() {
    const { ledgers, commits, states } = this.stage;
    const { id, running } = this;
    const { classic, consumer } = states.group(id);
    const size = consumer?.members.size ?? classic?.members.length;
    if (size !== running.length) return `${id} has ${size} members, where ${running.length} are running`;
    const epoch = consumer?.epoch ?? classic?.generation;
    const behind = running.find((member) => member.epoch !== epoch || !this.isUnfenced(member));
    if (behind) return `${behind.program.name} is not at epoch ${epoch} of ${id}`;
    for (const partition of ledgers.of(...running.flatMap(({ topics }) => topics))) {
      const owners = running.filter(({ owned }) => owned.has(partition)).length;
      if (owners !== 1) return `In ${id}, ${partition.name} has ${owners} owners`;
      if (hasLag(partition, commits.committedPosition(id, partition))) {
        return `${id} lags in ${partition.name}`;
      }
    }
    return null;
  }

  /** Whether the replicated log counts it in, so that its commits would be taken. */
  private isUnfenced({ id, epoch, protocol }: Pick<Member, 'id' | 'epoch' | 'protocol'>) {
    const { classic, consumer } = this.stage.states.group(this.id);
    if (!consumer) {
      return classic?.generation === epoch && classic.members.some(({ memberId }) => memberId === id);
    }
    return consumer.members.has(id) && (protocol === 'consumer' || consumer.progressOf(id).epoch === epoch);
  }
}

/** Markers are no lag: a consumer commits only after it has been given a record. */
function hasLag({ entries }: Ledger, position: number) {
  return entries
    .slice(Math.max(0, position))
    .some(({ marker, span }) => !marker && span?.outcome !== 'abort');
}
