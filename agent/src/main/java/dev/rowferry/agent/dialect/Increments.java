package dev.rowferry.agent.dialect;

import dev.rowferry.agent.capture.ChangedKeys;
import dev.rowferry.proto.job.Capture;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** What reading only the changed rows needs to know about an engine. */
public interface Increments {
  /** An engine that is known only by the standard. */
  Increments STANDARD = new Increments() {};

  default Set<SqlTokens.Syntax> syntax() {
    return Set.of();
  }

  /** The server's time, with the offset of the zone that the session's queries run in. */
  default OffsetDateTime now(Connection connection) throws SQLException {
    return Jdbc.query(
            connection,
            "SELECT CURRENT_TIMESTAMP",
            List.of(),
            row -> row.getObject(1, OffsetDateTime.class))
        .get(0);
  }

  /** The type to bind the server's time as, where no column says. */
  default Column clockColumn() {
    return new Column("", LogicalType.temporal(Kind.TIMESTAMP, 3));
  }

  /** The first day that a column with dates in it can hold. */
  default LocalDate firstDay(Column column) {
    return LocalDate.of(1, 1, 1);
  }

  /** A value to compare a column with, such that no later value of the column is below it. */
  default Sql lowerBound(Sql.Value value) {
    return Sql.builder().add(value).build();
  }

  /** Whether {@link Statements#keyIn} finds every value of such a column again. */
  default boolean findsByValue(Column column) {
    return switch (column.type().kind()) {
      case FLOAT32, FLOAT64, JSON -> false;
      default -> true;
    };
  }

  /** The lowest row version that an open or a future transaction has, if the engine has them. */
  default OptionalLong lowestActiveRowVersion(Connection connection) throws SQLException {
    return OptionalLong.empty();
  }

  /** The reader of the log that a {@code capture} names, if this engine keeps such a log. */
  default Optional<ChangedKeys> changedKeys(Capture capture, ChangedKeys.Source source) {
    return Optional.empty();
  }
}
