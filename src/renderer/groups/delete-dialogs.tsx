import { type ReactNode, useState } from 'react';
import type { GroupSummary } from '../../shared/api/groups.ts';
import { countOf } from '../../shared/text.ts';
import { useAction } from '../api/queries.ts';
import { go } from '../navigation/router.ts';
import { nameText } from '../text/client-name.ts';
import { FormDialog } from '../ui/form-dialog.tsx';
import { RemoteCaution } from '../ui/remote-caution.tsx';
import { SelectField } from '../ui/select-field.tsx';
import { ActiveCaution } from './active-caution.tsx';

interface Props {
  group: GroupSummary;
  onClose: () => void;
}

const AFTERWARDS = (
  <p className="muted">
    No record is deleted. A consumer that comes back starts where its <code>auto.offset.reset</code> says.
  </p>
);

export function DeleteGroupDialog({ group, onClose }: Props): ReactNode {
  const remove = useAction('groups.delete', () => go({ screen: 'groups' }, { replace: true }));
  return (
    <FormDialog
      title={`Delete ${nameText(group.id)}?`}
      submitLabel={group.memberCount ? null : 'Delete group'}
      isDestructive
      isBusy={remove.isPending}
      problem={remove.error?.message}
      onSubmit={() => remove.mutate({ group: group.id })}
      onClose={onClose}
    >
      <RemoteCaution tone="danger" />
      <p>
        This removes the group and its offsets in{' '}
        <strong>{countOf(group.committedCount, 'partition')}</strong> of{' '}
        <strong>{countOf(group.topics.length, 'topic')}</strong>. It cannot be undone.
      </p>
      {AFTERWARDS}
      <ActiveCaution group={group}>it cannot be deleted</ActiveCaution>
    </FormDialog>
  );
}

export function DeleteOffsetsDialog({ group, onClose }: Props): ReactNode {
  const [topic, setTopic] = useState(group.topics[0] ?? '');
  const remove = useAction('groups.deleteOffsets', onClose);
  return (
    <FormDialog
      title={`Delete offsets of ${nameText(group.id)}`}
      submitLabel="Delete offsets"
      isDestructive
      isBusy={remove.isPending}
      problem={remove.error?.message}
      onSubmit={() => remove.mutate({ group: group.id, topic })}
      onClose={onClose}
    >
      <RemoteCaution tone="danger" />
      <SelectField
        label="Topic"
        hint="No member may be subscribed to it."
        value={topic}
        options={group.topics.map((name) => [name, name])}
        onChange={(next) => {
          setTopic(next);
          remove.reset();
        }}
      />
      <p>
        The group forgets how far it has read in every partition of <strong>{topic}</strong>. It cannot be
        undone.
      </p>
      {AFTERWARDS}
    </FormDialog>
  );
}
