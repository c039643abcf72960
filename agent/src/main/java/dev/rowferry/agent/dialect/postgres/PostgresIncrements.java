package dev.rowferry.agent.dialect.postgres;

import dev.rowferry.agent.capture.ChangedKeys;
import dev.rowferry.agent.dialect.Increments;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.SqlTokens.Syntax;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Capture;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;

final class PostgresIncrements implements Increments {
  @Override
  public Set<Syntax> syntax() {
    return Set.of(Syntax.ESCAPE_STRINGS, Syntax.DOLLAR_QUOTES, Syntax.NESTED_COMMENTS);
  }

  @Override
  public OffsetDateTime now(Connection connection) throws SQLException {
    return Jdbc.query(
            connection,
            "SELECT now(), extract(timezone FROM now())",
            List.of(),
            row ->
                row.getObject(1, OffsetDateTime.class)
                    .withOffsetSameInstant(ZoneOffset.ofTotalSeconds(row.getInt(2))))
        .get(0);
  }

  // The server reads it in the session's zone beside a timestamptz, and passes it for either type.
  @Override
  public Column clockColumn() {
    return new Column("", LogicalType.temporal(Kind.TIMESTAMP, 6), true, "timestamp");
  }

  @Override
  public Increments forCall(Connection connection, String call) {
    throw new InvalidInput(
        "On PostgreSQL a `query` must be a SELECT, as a procedure gives no rows",
        "Select from a function instead, as in SELECT * FROM changes(@highwatermark)");
  }

  @Override
  public Optional<ChangedKeys> changedKeys(Capture capture, ChangedKeys.Source source) {
    return capture == Capture.LOGICAL ? Optional.of(new LogicalSlot(source)) : Optional.empty();
  }
}
