package dev.rowferry.agent.apply;

import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.proto.job.TargetOptions;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;

/** The job's own SQL around the changes to some tables. */
record Hooks(List<TargetPlan> changed) {
  boolean exist() {
    return !statements(TargetOptions::before).isEmpty()
        || !statements(TargetOptions::after).isEmpty();
  }

  void before(Session session) {
    run(session, "before", statements(TargetOptions::before));
  }

  void after(Session session) {
    run(session, "after", statements(TargetOptions::after));
  }

  // A target's list is also each of its tables', and runs once.
  private List<String> statements(Function<TargetOptions, List<String>> key) {
    return changed.stream()
        .map(plan -> key.apply(plan.options()))
        .distinct()
        .flatMap(List::stream)
        .toList();
  }

  private static void run(Session session, String key, List<String> statements) {
    for (int i = 0; i < statements.size(); i++) {
      try {
        session.execute(statements.get(i));
      } catch (SQLException e) {
        throw session.database().failure("run statement " + (i + 1) + " of `" + key + "`", e);
      }
    }
  }
}
