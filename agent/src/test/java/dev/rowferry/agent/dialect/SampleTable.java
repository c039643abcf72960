package dev.rowferry.agent.dialect;

import static java.util.stream.Collectors.joining;

import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.ValueParser;
import dev.rowferry.store.row.ValueText;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;

/** A table with a column for each sample, and a row for each value and one of NULLs. */
record SampleTable(String name, List<Sample> samples) {
  int rowCount() {
    return samples.stream().mapToInt(sample -> sample.literals().size()).max().orElseThrow() + 1;
  }

  /** Zero dates and emoji, which the servers' defaults refuse. */
  static void allowEverything(TestDatabase database) {
    if (database.engine() == Engine.MYSQL || database.engine() == Engine.MARIADB) {
      database.execute(
          "SET sql_mode = 'STRICT_ALL_TABLES', time_zone = '+00:00'",
          "ALTER DATABASE CHARACTER SET utf8mb4");
    }
  }

  void createIn(TestDatabase database) {
    allowEverything(database);
    database.execute(
        IntStream.range(0, samples.size())
            .mapToObj(i -> "c" + i + " " + samples.get(i).type())
            .collect(joining(", ", "CREATE TABLE " + name + " (id int PRIMARY KEY, ", ")")));
    IntStream.range(0, rowCount()).forEach(row -> insert(database, row, row));
  }

  /** Gives each key the values of the next, so that every value is written by an update. */
  void rotateIn(TestDatabase database) {
    database.execute("DELETE FROM " + name);
    IntStream.range(0, rowCount()).forEach(id -> insert(database, id, (id + 1) % rowCount()));
  }

  /** The values that {@link #rotateIn} changes, as {@link DirectJobs#differences} gives them. */
  List<String> changedByRotation() {
    List<String> changed = new ArrayList<>();
    for (int id = 0; id < rowCount(); id++) {
      for (int i = 0; i < samples.size(); i++) {
        if (!samples.get(i).text(id).equals(samples.get(i).text((id + 1) % rowCount()))) {
          changed.add("different id=" + id + " c" + i);
        }
      }
    }
    return changed;
  }

  private void insert(TestDatabase database, int id, int row) {
    database.execute(
        samples.stream()
            .map(sample -> sample.literal(row))
            .collect(joining(", ", "INSERT INTO " + name + " VALUES (" + id + ", ", ")")));
  }

  /** Checks what a session reads of this table, or of a copy that was rotated so many times. */
  void assertHeldBy(Session session, List<Column> original, int rotations) throws SQLException {
    CatalogTable table = session.describe(name);
    RowBatch rows = session.rows(table);
    SoftAssertions softly = new SoftAssertions();
    softly.assertThat(rows.size()).isEqualTo(rowCount());
    for (int row = 0; row < rows.size(); row++) {
      int from = (Integer.parseInt(ValueText.of(rows.column(0), row)) + rotations) % rowCount();
      for (int i = 0; i < samples.size(); i++) {
        LogicalType type = original.get(i + 1).type();
        LogicalType held = table.columns().get(i + 1).type();
        String expected = samples.get(i).text(from);
        String actual = ValueText.of(rows.column(i + 1), row);
        boolean same = type.equals(held);
        softly
            .assertThat(same ? actual : comparable(actual, type, held))
            .as("%s in %s", samples.get(i), table.columns().get(i + 1).nativeType())
            .isEqualTo(same ? expected : comparable(expected, type, held));
      }
    }
    softly.assertAll();
  }

  /** A value's text without what the two types spell differently, such as true and 1. */
  private static String comparable(String text, LogicalType original, LogicalType held) {
    if (text.equals("NULL")) {
      return text;
    }
    if (original.kind() == LogicalType.Kind.DECIMAL && !text.equals("NaN")) {
      return new BigDecimal(text).stripTrailingZeros().toPlainString();
    }

    // Only where the engine has no type with an offset.
    boolean asInstant = original.kind() == LogicalType.Kind.OFFSET_TIMESTAMP && held.isLong();
    ColumnVector value =
        new ColumnVector(asInstant ? LogicalType.temporal(LogicalType.Kind.INSTANT, 7) : original);
    ValueParser.add(value, text);
    return ValueText.of(value, 0);
  }
}
