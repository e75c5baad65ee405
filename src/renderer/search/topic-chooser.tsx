import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { countOf } from '../../shared/text.ts';
import { Picker } from '../ui/picker.tsx';

interface Props {
  names: readonly string[];
  /** None stands for all that are not internal. */
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

/** Adds a topic to those that are searched, or takes it out again. */
export function TopicChooser({ names, chosen, onChange }: Props): ReactNode {
  return (
    <Picker
      label="Topics to search"
      placeholder="Add or remove a topic"
      search={(text) => names.filter((name) => name.toLowerCase().includes(text.toLowerCase()))}
      isCurrent={() => false}
      renderItem={(name) => (
        <>
          <span className="truncate">{name}</span>
          {chosen.includes(name) && <span className="push muted">chosen</span>}
        </>
      )}
      onPick={(name) => onChange(chosen.includes(name) ? without(chosen, name) : [...chosen, name])}
    >
      {chosen.length === 0 ? 'All topics' : countOf(chosen.length, 'topic')}
    </Picker>
  );
}

export function ChosenTopics({ chosen, onChange }: Omit<Props, 'names'>): ReactNode {
  if (chosen.length === 0) return null;
  return (
    <div className="row chosen-topics">
      {chosen.map((name) => (
        <button
          key={name}
          type="button"
          className="button"
          aria-label={`Leave out ${name}`}
          onClick={() => onChange(without(chosen, name))}
        >
          <span className="truncate">{name}</span>
          <X className="muted" />
        </button>
      ))}
      <button type="button" className="button quiet" onClick={() => onChange([])}>
        Search all topics
      </button>
    </div>
  );
}

function without(names: string[], name: string): string[] {
  return names.filter((other) => other !== name);
}
