import type { ReactNode } from 'react';
import { isInternalTopic } from '../../shared/topic-name.ts';
import { Badge } from '../ui/badge.tsx';
import { INTERNAL_TOPICS } from './internal-topics.ts';

export function InternalBadge({ topic }: { topic: string }): ReactNode {
  if (!isInternalTopic(topic)) return null;
  return (
    <Badge tone="neutral" title={INTERNAL_TOPICS[topic].holds}>
      internal
    </Badge>
  );
}
