package dev.rowferry.agent.subset;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.work.Shelf;
import dev.rowferry.agent.work.SpillFile;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The rows that a walk has found, each kept once however many references lead to it. */
final class Picked implements AutoCloseable {
  private record Table(int number, Shelf rows, Map<String, Long> reasons) {}

  private final Set<TableName> chosenKeys;
  private final SpillFile file;
  private final Seen seen;
  private final Map<TableName, Table> tables = new HashMap<>();
  private long groups;

  /** {@code chosenKeys} are the tables whose key is the job's word, not the source's. */
  Picked(Collection<TableSchema> schemas, Set<TableName> chosenKeys, Path scratch) {
    this.chosenKeys = chosenKeys;
    file = new SpillFile(scratch);
    seen = new Seen(scratch, Seen.MEMORY_BYTES);
    for (TableSchema schema : schemas) {
      tables.put(schema.name(), new Table((int) groups++, new Shelf(file), new LinkedHashMap<>()));
    }
  }

  boolean isUnique(TableSchema table, List<String> columns) {
    return (hasSoundKey(table) && columns.containsAll(table.key()))
        || table.indexes().stream().anyMatch(i -> i.unique() && columns.containsAll(i.columns()));
  }

  private boolean hasSoundKey(TableSchema table) {
    return !table.key().isEmpty() && !chosenKeys.contains(table.name());
  }

  /** Where the rows of one statement go. */
  Consumer<RowBatch> statement(TableSchema schema, String reason) {
    Table table = table(schema.name());
    boolean keyed = hasSoundKey(schema);
    int[] columns =
        keyed ? schema.keyIndexes() : IntStream.range(0, schema.columns().size()).toArray();
    long statement = groups++;
    return rows -> {
      RowBatch fresh =
          rows.filter(
              row ->
                  keyed
                      ? seen.add(table.number(), rows, columns, row)
                      : isNewCopy(table, statement, rows, columns, row));
      if (fresh.size() > 0) {
        table.rows().add(fresh);
        table.reasons().merge(reason, (long) fresh.size(), Long::sum);
      }
    };
  }

  // Identical rows always come together, so all copies from the first statement to bring one count.
  private boolean isNewCopy(Table table, long statement, RowBatch rows, int[] columns, int row) {
    return seen.add(table.number(), rows, columns, row)
        ? seen.add(statement, rows, columns, row)
        : seen.contains(statement, rows, columns, row);
  }

  Shelf rows(TableName table) {
    return table(table).rows();
  }

  /** How many rows each reason was the first to bring. */
  Map<String, Long> reasons(TableName table) {
    return table(table).reasons();
  }

  private Table table(TableName name) {
    return requireNonNull(tables.get(name));
  }

  @Override
  public void close() {
    seen.close();
    file.close();
  }
}
