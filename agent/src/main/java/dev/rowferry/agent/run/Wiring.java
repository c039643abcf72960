package dev.rowferry.agent.run;

import dev.rowferry.agent.apply.Target;
import dev.rowferry.store.folder.Folder;
import java.util.function.UnaryOperator;

/** What stands between a run and its two commit points, where a simulation puts its faults. */
record Wiring(UnaryOperator<Folder> drops, UnaryOperator<Target> targets) {
  static final Wiring DIRECT = new Wiring(UnaryOperator.identity(), UnaryOperator.identity());
}
