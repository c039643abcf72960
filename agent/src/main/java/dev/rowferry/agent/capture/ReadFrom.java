package dev.rowferry.agent.capture;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.capture.QueryTemplate.Use;
import dev.rowferry.agent.dialect.Increments;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where one run's read of a table begins.
 *
 * @param history null for a read from the very start
 * @param now on the source's clock
 */
record ReadFrom(
    SourceTable options, Increments engine, @Nullable RunHistory history, OffsetDateTime now) {

  /**
   * The value of a run parameter.
   *
   * @param columns those that it may be compared with, whose type it then takes
   */
  Sql.Value value(Use use, @Nullable Column watermark, List<Column> columns) {
    return switch (use.parameter()) {
      case HIGH_WATERMARK -> {
        Column column = requireNonNull(watermark);
        ColumnVector floor = floor(column);
        boolean overlaps =
            history != null
                && !options.lookback().isZero()
                && Bounds.order(column.type()).compare(floor, 0, start(column), 0) > 0;
        yield bound(column, overlaps ? Bounds.justBelow(floor) : floor);
      }
      case LAST_RUN_TIME -> {
        Column column =
            Stream.concat(
                    columns.stream().filter(c -> c.name().equalsIgnoreCase(use.column())),
                    Stream.ofNullable(watermark))
                .filter(c -> Bounds.hasDate(c.type()) && c.type().kind() != Kind.DATE)
                .findFirst()
                .orElse(engine.clockColumn());
        yield bound(column, lastRun(column));
      }
      case LAST_RUN_DATE -> {
        Column column = new Column("", LogicalType.DATE);
        yield bound(column, lastRun(column));
      }
    };
  }

  private static Sql.Value bound(Column column, ColumnVector value) {
    return new Sql.Value(column, value, 0);
  }

  /** The lowest watermark that a change since the last run can have been stamped with. */
  ColumnVector floor(Column column) {
    LogicalType type = column.type();
    if (history == null) {
      return start(column);
    }
    // A number has no minutes to go back by, so it goes back to what an earlier run had reached.
    boolean exact = Bounds.hasDate(type) || Bounds.isRowVersion(type);
    String saved = (exact ? history.last() : history.settled()).highest();
    if (saved == null) {
      return start(column);
    }
    ColumnVector value = Bounds.parse(type, saved);
    if (!Bounds.hasDate(type)) {
      return notBeforeStart(column, value);
    }
    OffsetDateTime lastStart = history.lastStart(now);
    OffsetDateTime highest = Bounds.moment(value, 0, lastStart.getOffset());
    return lookBack(column, highest.isBefore(lastStart) ? highest : lastStart);
  }

  private ColumnVector lastRun(Column column) {
    return history == null ? start(column) : lookBack(column, history.lastStart(now));
  }

  private ColumnVector lookBack(Column column, OffsetDateTime time) {
    return notBeforeStart(column, Bounds.time(column.type(), time.minus(options.lookback())));
  }

  private ColumnVector notBeforeStart(Column column, ColumnVector value) {
    ColumnVector start = start(column);
    return Bounds.order(column.type()).compare(value, 0, start, 0) < 0 ? start : value;
  }

  private ColumnVector start(Column column) {
    String text = options.startAt();
    if (text == null) {
      return Bounds.minimum(column, engine);
    }
    try {
      return Bounds.hasDate(column.type())
          ? Bounds.time(column.type(), startTime(text))
          : Bounds.parse(column.type(), text.replaceFirst("^0x", "\\\\x"));
    } catch (BadValue | DateTimeException e) {
      throw new InvalidInput(
          "The `start_at` of %s is not a value of the type %s"
              .formatted(options.name(), column.type()),
          Bounds.hasDate(column.type())
              ? "Write it as 2024-03-10, 2024-03-10 02:30:00 or 2024-03-10 02:30:00+01:00"
              : "Write it as a value of the `watermark` column");
    }
  }

  /** A time without an offset is on the source's clock. */
  private OffsetDateTime startTime(String text) {
    String iso = text.strip().replaceFirst(" ", "T");
    if (!iso.contains("T")) {
      return LocalDate.parse(iso).atStartOfDay().atOffset(now.getOffset());
    }
    return iso.matches(".*T.*[-+Z].*")
        ? OffsetDateTime.parse(iso).withOffsetSameInstant(now.getOffset())
        : LocalDateTime.parse(iso).atOffset(now.getOffset());
  }
}
