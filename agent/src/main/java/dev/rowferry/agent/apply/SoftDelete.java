package dev.rowferry.agent.apply;

import dev.rowferry.agent.convert.Conversion;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.dialect.TypeMappings;
import dev.rowferry.proto.job.Loss;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Set;

/**
 * A target's column that marks a row as deleted: a flag, which is 0 or 1, or else a time, which is
 * NULL while the row lives.
 */
public record SoftDelete(Column column) {
  private static final Set<Kind> FLAGS = Set.of(Kind.BOOLEAN, Kind.INTEGER, Kind.DECIMAL);
  private static final Set<Kind> TIMES =
      Set.of(Kind.TIMESTAMP, Kind.INSTANT, Kind.OFFSET_TIMESTAMP, Kind.DATE, Kind.TEXT);

  boolean isUsable() {
    return isFlag() || (TIMES.contains(column.type().kind()) && column.nullable());
  }

  private boolean isFlag() {
    return FLAGS.contains(column.type().kind());
  }

  /** What so many rows that are written get. */
  ColumnVector live(int rows) {
    return isFlag()
        ? ColumnVector.ofLongs(LogicalType.BOOLEAN, new boolean[rows], new long[rows])
        : ColumnVector.nulls(column.type(), rows);
  }

  /** What a deleted row gets, as one value of the column's type. */
  ColumnVector stamp(Instant now, TypeMappings types) {
    boolean day = column.type().kind() == Kind.DATE;
    ColumnVector stamp =
        new ColumnVector(
            isFlag()
                ? LogicalType.BOOLEAN
                : day ? LogicalType.DATE : LogicalType.temporal(Kind.INSTANT, 6));
    Values.add(
        stamp,
        isFlag()
            ? "true"
            : day ? LocalDate.ofInstant(now, ZoneOffset.UTC) : now.truncatedTo(ChronoUnit.MICROS));
    return new Conversion(column, types.limits(column), Set.of(Loss.TIME_PRECISION)).apply(stamp);
  }

  /** A condition that the row with this alias, such as {@code "t."}, has not been deleted. */
  public String isLive(String alias, Statements sql) {
    String name = alias + sql.quote(column.name());
    // In quotes, 0 is also a boolean on the engines that keep those apart from numbers.
    return isFlag() ? "(" + name + " IS NULL OR " + name + " = '0')" : name + " IS NULL";
  }
}
