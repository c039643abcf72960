package dev.rowferry.agent.dialect;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.capture.ChangedKeys;
import dev.rowferry.proto.job.Capture;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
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
    SQLException refused = null;
    for (String query : List.of("SELECT %s", "SELECT %s FROM DUAL", "VALUES %s")) {
      try {
        return Jdbc.query(
                connection, query.formatted("CURRENT_TIMESTAMP"), List.of(), Increments::time)
            .get(0);
      } catch (SQLException e) {
        // Engines differ in how a value is selected from no table.
        refused = e;
      }
    }
    throw requireNonNull(refused);
  }

  private static OffsetDateTime time(ResultSet row) throws SQLException {
    return row.getMetaData().getColumnType(1) == Types.TIMESTAMP
        ? row.getTimestamp(1).toLocalDateTime().atOffset(ZoneOffset.UTC)
        : row.getObject(1, OffsetDateTime.class);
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

  /** All this as it is for a query that calls a procedure, whose arguments have types. */
  default Increments forCall(Connection connection, String call) throws SQLException {
    return this;
  }

  /** The same as an argument in a procedure's call. */
  default Sql argument(Sql.Value value) {
    return lowerBound(value);
  }

  /** A column as a procedure gives it, where no select list can be put around it. */
  default Column fromCall(Column column) {
    return column;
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
