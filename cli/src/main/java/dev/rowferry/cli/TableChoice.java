package dev.rowferry.cli;

import dev.rowferry.agent.plan.NameMatch;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.store.row.TableName;
import java.util.List;

/** What {@code --table} names. */
final class TableChoice {
  private TableChoice() {}

  /** Refuses a name or pattern that matches nothing, which would otherwise do nothing silently. */
  static void check(List<String> chosen, List<TableName> tables) {
    for (String typed : chosen) {
      if (tables.stream().noneMatch(table -> NameMatch.matches(typed, table))) {
        throw new InvalidInput(
            "There is no table `" + typed + "`",
            Names.suggest(typed, tables.stream().map(TableName::toString).toList()));
      }
    }
  }
}
