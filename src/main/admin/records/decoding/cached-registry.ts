import { keepRecent } from '../../../../shared/keep-recent.ts';
import type { RegisteredSchema } from '../../../browse/decode/host.ts';
import { RegistryAway, type RegistryClient } from './registry-client.ts';

/** An id's schema never changes, until a developer resets the registry. */
const FOUND_MS = 60_000;
/** For what may change at any moment: a subject's latest version, a miss, a failure. */
const PASSING_MS = 10_000;
const MAX_KEPT = 1000;

type Answer = Promise<RegisteredSchema | null>;

/** Asks once for all the pages and threads that want a schema, and goes on with what it has if the registry goes. */
export class CachedRegistry {
  private readonly answers = new Map<string, { answer: Answer; untilMs: number }>();
  private away: { error: RegistryAway; untilMs: number } | null = null;

  constructor(
    private readonly client: RegistryClient,
    private readonly nowMs: () => number = Date.now,
  ) {}

  byId(id: number): Answer {
    return this.cached(`id ${id}`, FOUND_MS, () => this.client.byId(id));
  }

  latest(subject: string): Answer {
    return this.cached(`subject ${subject}`, PASSING_MS, () => this.client.latest(subject));
  }

  private cached(key: string, foundMs: number, ask: () => Answer): Answer {
    const last = this.answers.get(key);
    if (last && this.nowMs() < last.untilMs) return last.answer;
    const renew = async (): Answer => {
      let keptMs = PASSING_MS;
      try {
        const found = await this.unlessAway(ask);
        if (found) keptMs = foundMs;
        return found;
      } catch (error) {
        const earlier = await last?.answer.catch(() => null);
        if (earlier) return earlier;
        throw error;
      } finally {
        entry.untilMs = this.nowMs() + keptMs;
      }
    };
    const entry = { answer: renew(), untilMs: Infinity };
    return keepRecent(this.answers, key, entry, MAX_KEPT).answer;
  }

  /** One that hangs then costs one wait, and not one for each schema. */
  private async unlessAway(ask: () => Answer): Answer {
    if (this.away && this.nowMs() < this.away.untilMs) throw this.away.error;
    try {
      return await ask();
    } catch (error) {
      if (error instanceof RegistryAway) this.away = { error, untilMs: this.nowMs() + PASSING_MS };
      throw error;
    }
  }
}
