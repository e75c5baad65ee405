import type { RefusedRequest } from '../../../shared/api/refusals.ts';
import type { MetadataImage } from '../../controller/metadata-image.ts';
import { errorName } from '../../protocol/error-code.ts';
import type { Refusal } from '../../protocol/refusal.ts';
import { explain } from './explanations.ts';
import { findFaults, type ReplyFault } from './reply-faults.ts';
import { isRoutine } from './routine.ts';

/** One request's refusal, before repeats are counted. */
export type Refused = Omit<RefusedRequest, 'id' | 'firstMs' | 'lastMs' | 'count' | 'brokers'>;

type Sender = Pick<Refused, 'clientId' | 'software' | 'address'>;

/** So that one wide request cannot push every other client out of the list. */
const MAX_REPORTS_PER_REQUEST = 20;
const MAX_PARTITIONS_NAMED = 10;
const MAX_NAME_LENGTH = 256;
const MAX_REASON_LENGTH = 1000;

/** Follows one connection's requests, of which there is one at a time, and reports what each was refused. */
export class RefusalReporter {
  private api: string | null = null;
  /** The handler's own sentences about the request in hand, by error code. */
  private readonly told = new Map<number, string>();

  constructor(
    private readonly image: MetadataImage,
    private readonly sender: () => Sender,
    private readonly onRefused: (refused: Refused) => void,
  ) {}

  begin(api: string): void {
    this.api = api;
  }

  /** For a refusal that the reply will hide, or give without its sentence. */
  tell({ code, message }: Refusal): void {
    this.told.set(code, message);
  }

  /** Reports the errors in a reply, whether or not it is sent. */
  review(request: object, reply: object | null): void {
    const faults = reply ? findFaults(request, reply) : [];
    for (const [code, message] of this.told) {
      if (!faults.some((fault) => fault.code === code)) faults.push({ code, message });
    }
    if (faults.length === 0) return;
    this.report(faults.filter(({ code }) => !isRoutine(this.api, code, request)));
    this.told.clear();
  }

  end(request: object = {}, reply: object | null = null): void {
    this.review(request, reply);
    this.api = null;
  }

  closed(reason: string, advice: string): void {
    const { api } = this;
    this.end();
    const nowhere = { subject: null, topic: null, partitions: [], partitionCount: 0 };
    this.emit({ api, error: null, ...nowhere, reason, advice });
  }

  /** Once for each error and topic, whatever the number of partitions. */
  private report(faults: readonly ReplyFault[]): void {
    const groups = new Map<string, { first: ReplyFault; partitions: number[] }>();
    for (const fault of faults) {
      const { code, subject, topic, topicId, partition } = fault;
      const key = JSON.stringify([code, subject, topic ?? topicId]);
      if (!groups.has(key)) {
        if (groups.size === MAX_REPORTS_PER_REQUEST) break;
        groups.set(key, { first: fault, partitions: [] });
      }
      if (partition !== undefined) groups.get(key)?.partitions.push(partition);
    }
    for (const { first, partitions } of groups.values()) {
      const { code, message, subject, topic, topicId = '' } = first;
      const error = errorName(code);
      const [reason, advice] = explain(error, cut(message || this.told.get(code), MAX_REASON_LENGTH));
      this.emit({
        api: this.api,
        error,
        subject: cut(subject, MAX_NAME_LENGTH),
        topic: cut(topic ?? this.image.topicWithId(topicId)?.name, MAX_NAME_LENGTH),
        partitions: partitions.slice(0, MAX_PARTITIONS_NAMED),
        partitionCount: partitions.length,
        reason,
        advice,
      });
    }
  }

  private emit(refused: Omit<Refused, keyof Sender>): void {
    const { clientId, software, address } = this.sender();
    this.onRefused({ clientId: cut(clientId, MAX_NAME_LENGTH), software, address, ...refused });
  }
}

function cut(text: string | null | undefined, length: number): string | null {
  return text && text.length > length ? `${text.slice(0, length)}…` : (text ?? null);
}
