import { compile } from './compile.ts';
import { DecodeError, reasonOf } from './decode-error.ts';
import type { DecodingHost } from './host.ts';
import type { Schema } from './schema.ts';

/** Binary that is no frame at all can name a new id in each record, which must not flood the registry. */
const MAX_MISSES = 50;
const MAX_SCHEMAS = 10_000;
const AT_ONCE = 8;
/** A live search outlasts a registry's restart. */
const RETRY_MS = 10_000;

/** The registry's schemas that one task has met. They are fetched ahead, so that decoding never waits. */
export class RegisteredSchemas {
  /** A text is why there is none. */
  private readonly known = new Map<number, Schema | string>();
  private misses = 0;
  /** Those of the misses that the registry gave no answer to. */
  private unanswered: { ids: number[]; retryAtMs: number } | null = null;

  constructor(private readonly host: DecodingHost) {}

  async fetch(ids: Iterable<number>): Promise<void> {
    this.forgetOutage();
    const wanted = [...ids].filter((id) => !this.known.has(id));
    while (wanted.length > 0 && this.mayAsk) {
      await Promise.all(wanted.splice(0, AT_ONCE).map(async (id) => this.known.set(id, await this.load(id))));
    }
  }

  /** Whether `fetch` would still ask for it. */
  isPending(id: number): boolean {
    return this.mayAsk && !this.known.has(id);
  }

  get(id: number): Schema {
    const schema =
      this.known.get(id) ?? `Schema ${id} was not asked for, after too many others of the registry.`;
    if (typeof schema === 'string') throw new DecodeError(schema);
    return schema;
  }

  private get mayAsk(): boolean {
    return this.misses < MAX_MISSES && this.known.size < MAX_SCHEMAS;
  }

  private forgetOutage(): void {
    if (!this.unanswered || Date.now() < this.unanswered.retryAtMs) return;
    for (const id of this.unanswered.ids) this.known.delete(id);
    this.misses -= this.unanswered.ids.length;
    this.unanswered = null;
  }

  private async load(id: number): Promise<Schema | string> {
    let reason = `The registry has no schema ${id}.`;
    let found;
    try {
      found = await this.host.schemaById(id);
      if (found) return compile(found.format, found.documents);
    } catch (error) {
      reason = `Schema ${id}: ${reasonOf(error)}`;
      if (!found) (this.unanswered ??= { ids: [], retryAtMs: Date.now() + RETRY_MS }).ids.push(id);
    }
    this.misses++;
    return reason;
  }
}
