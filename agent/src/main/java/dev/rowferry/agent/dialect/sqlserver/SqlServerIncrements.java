package dev.rowferry.agent.dialect.sqlserver;

import dev.rowferry.agent.capture.ChangedKeys;
import dev.rowferry.agent.dialect.Increments;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.SqlTokens.Syntax;
import dev.rowferry.proto.job.Capture;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.Values;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

final class SqlServerIncrements implements Increments {
  @Override
  public Set<Syntax> syntax() {
    return Set.of(Syntax.BRACKETS, Syntax.NESTED_COMMENTS);
  }

  @Override
  public OffsetDateTime now(Connection connection) throws SQLException {
    return Jdbc.query(
            connection,
            "SELECT SYSDATETIMEOFFSET()",
            List.of(),
            row -> row.getObject(1, OffsetDateTime.class))
        .get(0);
  }

  // A time that no column gives a type may well be passed for a datetime.
  @Override
  public LocalDate firstDay(Column column) {
    if (column.nativeType() == null || SqlServerType.of(column).is("datetime")) {
      return LocalDate.of(1753, 1, 1);
    }
    return LocalDate.of(SqlServerType.of(column).is("smalldatetime") ? 1900 : 1, 1, 1);
  }

  // EXEC takes no expression, and so no CAST. The server converts the text of a time.
  @Override
  public Sql argument(Sql.Value value) {
    ColumnVector bare = value.vector();
    if (SqlServerTypes.value(bare, value.row()) instanceof String text) {
      bare = new ColumnVector(LogicalType.TEXT);
      Values.add(bare, text);
    }
    return lowerBound(new Sql.Value(new Column("", bare.type()), bare, 0));
  }

  @Override
  public OptionalLong lowestActiveRowVersion(Connection connection) throws SQLException {
    return OptionalLong.of(
        Jdbc.number(connection, "SELECT CAST(MIN_ACTIVE_ROWVERSION() AS bigint)"));
  }

  @Override
  public Optional<ChangedKeys> changedKeys(Capture capture, ChangedKeys.Source source) {
    return switch (capture) {
      case CHANGE_TRACKING -> Optional.of(new ChangeTracking(source));
      case CDC -> Optional.of(new ChangeDataCapture(source));
      default -> Optional.empty();
    };
  }
}
