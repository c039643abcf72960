package dev.rowferry.agent.subset;

import dev.rowferry.store.row.TableName;
import java.util.List;

/** One way along a link, and the role that rows get by it. */
record Step(Link link, Role role) {
  boolean isDown() {
    return role == Role.DESCENDANT || role == Role.RELATIVE;
  }

  List<String> fromColumns() {
    return isDown() ? link.reference().parentColumns() : link.reference().columns();
  }

  TableName to() {
    return isDown() ? link.child() : link.parent();
  }

  List<String> toColumns() {
    return isDown() ? link.reference().columns() : link.reference().parentColumns();
  }

  /** As {@code preview} gives it. */
  String reason() {
    return (isDown() ? "child: " : "parent: ") + link;
  }
}
