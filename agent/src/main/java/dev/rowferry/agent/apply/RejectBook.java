package dev.rowferry.agent.apply;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.work.Rejected;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.row.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rejects of all the tables of one apply, from where they are kept and back. */
final class RejectBook {
  private record Page(TargetPlan plan, Rejects rejects, @Nullable RejectsTable table) {}

  private final DatabaseTarget target;
  private final Map<TableName, Page> pages = new LinkedHashMap<>();
  private final List<Rejected> settled = new ArrayList<>();

  RejectBook(DatabaseTarget target) {
    this.target = target;
  }

  /** It may make a table, so it comes before a transaction that DDL would end. */
  void open(Session session, Placement placement) throws SQLException {
    TargetPlan plan = placement.plan();
    RejectsTable table = plan.keepsRejects() ? new RejectsTable(session, placement.claim()) : null;
    pages.put(plan.name(), new Page(plan, new Rejects(target.name(), plan), table));
  }

  /** Once the position is locked. */
  void read() throws SQLException {
    for (Page page : pages.values()) {
      if (page.table() != null) {
        page.rejects().addEarlier(page.table().read());
      }
    }
  }

  Rejects of(TargetPlan plan) {
    return requireNonNull(pages.get(plan.name())).rejects();
  }

  void nextLog() {
    pages.values().forEach(page -> page.rejects().nextLog());
  }

  List<TargetPlan> withRowsToRetry() {
    return pages.values().stream()
        .filter(page -> page.rejects().hasRowsToRetry())
        .map(Page::plan)
        .toList();
  }

  /**
   * Refuses too many, and records the rest before the commit, after which a crash would lose them.
   * Returns the notes to commit.
   */
  Map<String, String> settle(Position position, Map<String, String> notes) throws SQLException {
    Map<TableName, List<Reject>> left = new HashMap<>();
    pages.forEach((name, page) -> left.put(name, page.rejects().settle()));
    long owed = 0;
    for (Page page : pages.values()) {
      List<Reject> rejects = requireNonNull(left.get(page.plan().name()));
      if (page.table() != null) {
        page.table().replace(rejects);
        owed += rejects.size();
      }
      if (page.table() != null || !rejects.isEmpty()) {
        settled.add(RejectsFile.write(target, page.plan(), position, rejects));
      }
    }
    Map<String, String> kept = new HashMap<>(notes);
    kept.remove(Apply.OWED_ROWS);
    if (owed > 0) {
      kept.put(Apply.OWED_ROWS, Long.toString(owed));
    }
    return kept;
  }

  /** After the commit. */
  void report() {
    settled.forEach(target.progress()::rejected);
  }
}
