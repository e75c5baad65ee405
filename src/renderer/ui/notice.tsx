import type { UseQueryResult } from '@tanstack/react-query';
import { LoaderCircle, type LucideIcon, ShieldOff, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isForbidden, isUnreachable } from '../api/failures.ts';
import type { Tone } from './badge.tsx';
import { StatusText } from './status-text.tsx';

interface NoticeProps {
  icon: LucideIcon;
  tone?: Tone;
  title: string;
  children?: ReactNode;
  actions?: ReactNode;
}

/** Fills a view that has nothing else to show, and says what to do next. */
export function Notice({ icon: Icon, tone = 'neutral', title, children, actions }: NoticeProps): ReactNode {
  // Where it stands in for a whole screen, its title is the page's.
  const [Heading, setHeading] = useState<'h1' | 'h2'>('h2');
  return (
    <div
      ref={(notice) => {
        if (notice && !notice.closest('.screen, dialog')) setHeading('h1');
      }}
      className="notice"
      role={tone === 'danger' ? 'alert' : undefined}
    >
      <Icon data-tone={tone} />
      <Heading>{title}</Heading>
      {children && <p>{children}</p>}
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function Loading({ children = 'Loading…' }: { children?: ReactNode }): ReactNode {
  return (
    <div className="notice loading" role="status">
      <span className="row">
        <LoaderCircle />
        {children}
      </span>
    </div>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  /** Completes "Could not read …". */
  what: string;
  children: (data: Data) => ReactNode;
}

export function Loaded<Data>({ query, what, children }: LoadedProps<Data>): ReactNode {
  // What was read stays while its broker is away, and so does whatever the user was doing with it.
  if (query.data !== undefined && (!query.error || isUnreachable(query.error))) {
    return (
      <>
        {children(query.data)}
        {query.error && <StatusText>Could not refresh {what}</StatusText>}
      </>
    );
  }
  if (!query.error) return <Loading />;
  const retry = (
    <button type="button" className="button" onClick={() => void query.refetch()}>
      Try again
    </button>
  );
  return (
    <Notice
      {...(isForbidden(query.error)
        ? { icon: ShieldOff, tone: 'warning', title: `No permission to read ${what}` }
        : { icon: TriangleAlert, tone: 'danger', title: `Could not read ${what}` })}
      actions={retry}
    >
      {query.error.message}
    </Notice>
  );
}

/** A problem with part of a pane, shown beneath what could be read. */
export function PaneProblem({ message }: { message: string | null | undefined }): ReactNode {
  if (!message) return null;
  return (
    <p className="pane-note" data-tone="danger" role="alert">
      {message}
    </p>
  );
}
