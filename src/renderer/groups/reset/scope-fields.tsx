import type { ReactNode } from 'react';
import type { TopicOutline } from '../../../shared/api/sources.ts';
import { ownTopics } from '../../topics/internal-topics.ts';
import { Field } from '../../ui/field.tsx';
import { SelectField } from '../../ui/select-field.tsx';
import type { ResetScope } from './reset-form.ts';

interface Props {
  /** The names of those that the group reads. */
  read: string[];
  topics: TopicOutline[];
  scope: ResetScope;
  onChange: (scope: ResetScope) => void;
}

export function ScopeFields({ read, topics, scope: { topic, partition }, onChange }: Props): ReactNode {
  const isRead = new Set(read);
  const others = ownTopics(topics).flatMap(({ name }) => (isRead.has(name) ? [] : [name]));
  const partitionCount = topics.find(({ name }) => name === topic)?.partitionCount ?? 0;
  const options = (values: string[]): ReactNode =>
    values.map((value) => <option key={value}>{value}</option>);
  return (
    <div className="field-pair">
      <Field label="Topic">
        {(control) => (
          <select
            {...control}
            className="input"
            value={topic ?? ''}
            onChange={({ target }) => onChange({ topic: target.value || undefined })}
          >
            <option value="">All that it has committed</option>
            {options(read)}
            {others.length > 0 && <optgroup label="Not read yet">{options(others)}</optgroup>}
          </select>
        )}
      </Field>
      <SelectField
        label="Partition"
        isDisabled={topic === undefined}
        value={partition}
        options={[
          [undefined, 'All'],
          ...Array.from({ length: partitionCount }, (_, index) => [index, `${index}`] as const),
        ]}
        onChange={(next) => onChange({ topic, partition: next })}
      />
    </div>
  );
}
