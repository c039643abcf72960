package dev.rowferry.agent.subset;

import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.read.DatabaseSnapshot;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Amount;
import dev.rowferry.proto.job.Subset;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The statements that a subset runs on its source, all of which only read. */
final class Lookups {
  private final DatabaseSnapshot source;
  private final Statements sql;

  Lookups(DatabaseSnapshot source, Statements sql) {
    this.source = source;
    this.sql = sql;
  }

  /** Refuses a condition that the server does not understand, or a limit that has no order. */
  void checkRoot(TableSchema root, Subset subset) {
    if (subset.limit() != null && root.key().isEmpty()) {
      throw new InvalidInput(
          "`subset.limit` takes the lowest keys, and " + root.name() + " has no key",
          "Name its `key` under `tables`, or choose rows with `subset.where` alone");
    }
    if (subset.where() == null) {
      return;
    }
    try {
      source.select(root, select(root, where(subset.where()) + " AND 1 = 0"), rows -> {});
    } catch (InvalidInput e) {
      throw new InvalidInput(
          "The source refused `subset.where` as a condition on " + root.name(),
          "Write it in the source's own SQL, as it would follow WHERE",
          e.detail(),
          e);
    }
  }

  void root(TableSchema root, Subset subset, Consumer<RowBatch> sink) {
    String where = where(subset.where());
    Amount limit = subset.limit();
    if (limit == null) {
      source.select(root, select(root, where), sink);
      return;
    }
    long rows = limit.of(limit instanceof Amount.Percentage ? count(root.name(), where) : 0);
    // A small share of a small table is still a sample of it.
    if (rows == 0 && limit instanceof Amount.Percentage share && share.percent().signum() > 0) {
      rows = 1;
    }
    Sql ordered = select(root, where + " ORDER BY " + sql.names(root.key()));
    source.select(root, Sql.of(sql.limit(ordered.fragments().get(0), rows)), sink);
  }

  long count(TableName table) {
    return count(table, "");
  }

  private long count(TableName table, String where) {
    List<Column> number = List.of(new Column("rows", LogicalType.INT64));
    long[] count = {0};
    source.select(
        new TableSchema(table, "", number, List.of(), List.of(), List.of()),
        Sql.of("SELECT COUNT(*) FROM " + sql.table(table) + where),
        rows -> count[0] = rows.column(0).getLong(0));
    return count[0];
  }

  void all(TableSchema table, Consumer<RowBatch> sink) {
    source.select(table, select(table, ""), sink);
  }

  /** How many values of so many columns one statement takes. */
  int valuesAtOnce(int columns) {
    return sql.keysAtOnce(columns);
  }

  /** The rows whose columns the source takes as equal to one of a range of values. */
  void matching(
      TableSchema table,
      List<Column> columns,
      RowBatch values,
      int from,
      int to,
      Consumer<RowBatch> sink) {
    Sql condition = sql.keyIn(columns, values, from, to);
    source.select(table, Sql.builder().add(select(table, " WHERE ")).add(condition).build(), sink);
  }

  private Sql select(TableSchema table, String rest) {
    return sql.select(table.columns(), Sql.of(sql.table(table.name()) + rest));
  }

  // The line break ends a trailing comment.
  private static String where(@Nullable String condition) {
    return condition == null ? "" : " WHERE (" + condition + "\n)";
  }
}
