package dev.rowferry.agent.dialect.sqlite;

import dev.rowferry.agent.dialect.Increments;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.SqlTokens.Syntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.Set;

final class SqliteIncrements implements Increments {
  @Override
  public Set<Syntax> syntax() {
    return Set.of(Syntax.BACKTICKS, Syntax.BRACKETS);
  }

  @Override
  public OffsetDateTime now(Connection connection) throws SQLException {
    return OffsetDateTime.parse(
        Jdbc.strings(connection, "SELECT strftime('%Y-%m-%dT%H:%M:%fZ', 'now')").get(0));
  }
}
