import type { MetadataImage, Topic } from '../controller/metadata-image.ts';
import { compilePattern } from '../coordinator/pattern.ts';

const MAX_REMEMBERED_PATTERNS = 1000;

export interface Subscription {
  subscribedTopicNames: readonly string[];
  subscribedTopicRegex: string | null;
}

/** Tells groups which topics their subscriptions stand for, and when that may have changed. */
export class TopicCatalog {
  /** Rises with each change to the metadata. */
  version = 0;
  private readonly matches = new Map<string, Topic[]>();

  constructor(readonly image: MetadataImage) {}

  noteChange(): void {
    this.version++;
    this.matches.clear();
  }

  /** Those that exist. */
  resolve({ subscribedTopicNames, subscribedTopicRegex }: Subscription): Topic[] {
    const named = subscribedTopicNames.flatMap((name) => this.image.topicNamed(name) ?? []);
    return subscribedTopicRegex ? [...new Set([...named, ...this.matching(subscribedTopicRegex)])] : named;
  }

  /** Refuses a pattern that does not compile. */
  matching(pattern: string): Topic[] {
    const known = this.matches.get(pattern);
    if (known) return known;
    const isMatch = compilePattern(pattern);
    const topics = [...this.image.topics()].filter(({ name }) => isMatch(name));
    if (this.matches.size >= MAX_REMEMBERED_PATTERNS) this.matches.clear();
    this.matches.set(pattern, topics);
    return topics;
  }
}
