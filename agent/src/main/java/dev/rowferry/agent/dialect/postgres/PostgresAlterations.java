package dev.rowferry.agent.dialect.postgres;

import dev.rowferry.agent.dialect.Alterations;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType.Kind;
import java.sql.Connection;
import java.sql.SQLException;

final class PostgresAlterations extends Alterations {
  PostgresAlterations(Connection connection, Statements sql) {
    super(connection, sql);
  }

  @Override
  public void alterColumn(CatalogTable table, Column from, Column to) throws SQLException {
    super.alterColumn(table, from, collatedAsBefore(from, to));
    if (table.identities().contains(from.name()) && !from.type().equals(to.type())) {
      // The sequence of a serial column would stay as narrow as it was.
      String query = "SELECT s FROM pg_get_serial_sequence(?, ?) s WHERE s IS NOT NULL";
      for (String sequence :
          Jdbc.strings(connection, query, sql.table(table.name()), from.name())) {
        String type = to.type().kind() == Kind.INTEGER ? to.nativeType() : "bigint";
        Jdbc.execute(connection, "ALTER SEQUENCE " + sequence + " AS " + type);
      }
    }
  }
}
