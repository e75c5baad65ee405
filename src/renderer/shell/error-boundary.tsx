import { Bug } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { Notice } from '../ui/notice.tsx';

interface Props {
  /** A new key gives the children another try. */
  resetKey?: string;
  children: ReactNode;
}

interface State {
  message: string | null;
  resetKey?: string;
}

export class ErrorBoundary extends Component<Props, State> {
  override state: State = { message: null };

  static getDerivedStateFromError(error: unknown): Partial<State> {
    return { message: messageOf(error) };
  }

  static getDerivedStateFromProps({ resetKey }: Props, state: State): State | null {
    return resetKey === state.resetKey ? null : { message: null, resetKey };
  }

  override render(): ReactNode {
    if (this.state.message === null) return this.props.children;
    return (
      <Notice icon={Bug} tone="danger" title="This view hit a bug" actions={<ReloadButton />}>
        The cluster and its data are not affected. The error was: {this.state.message}
      </Notice>
    );
  }
}

export function ReloadButton(): ReactNode {
  return (
    <button type="button" className="button" onClick={() => location.reload()}>
      Reload
    </button>
  );
}
