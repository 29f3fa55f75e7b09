import { Component, type ReactNode, Suspense } from "react";

import { Failure, Loading } from "./states";

/** Keeps the rest of the page when a view fails, or its code cannot be fetched, as after an upgrade. */
export class Boundary extends Component<{ resetKey: string; children: ReactNode }, { error: Error | null }> {
  override state = { error: null };

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override componentDidUpdate(before: { resetKey: string }): void {
    if (this.state.error && before.resetKey !== this.props.resetKey) this.setState({ error: null });
  }

  override render(): ReactNode {
    if (!this.state.error) return <Suspense fallback={<Loading />}>{this.props.children}</Suspense>;
    return (
      <div className="page-body">
        <Failure error={this.state.error} retry={() => location.reload()} />
      </div>
    );
  }
}
