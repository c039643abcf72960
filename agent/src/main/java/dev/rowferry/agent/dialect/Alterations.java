package dev.rowferry.agent.dialect;

import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Alters tables that have rows, and keeps all about them that it was not asked to change. */
public class Alterations {
  protected final Connection connection;
  protected final Statements sql;

  public Alterations(Connection connection, Statements sql) {
    this.connection = connection;
    this.sql = sql;
  }

  /**
   * Whether the engine's own words make one type wider than another, where logical types do not.
   */
  public boolean widens(Column from, Column to) {
    return false;
  }

  public void alterColumn(CatalogTable table, Column from, Column to) throws SQLException {
    Jdbc.execute(connection, sql.alterColumn(table, from, to));
  }

  /** Gives the table this primary key in place of any that it has; or none, if it is empty. */
  public void replaceKey(CatalogTable table, List<String> key) throws SQLException {
    TableName name = table.name();
    String schema = name.schema() == null ? connection.getSchema() : name.schema();
    String constraint;
    try (ResultSet old = connection.getMetaData().getPrimaryKeys(null, schema, name.name())) {
      constraint = old.next() ? old.getString("PK_NAME") : null;
    }
    if (constraint != null) {
      Jdbc.execute(
          connection,
          "ALTER TABLE " + sql.table(name) + " DROP CONSTRAINT " + sql.quote(constraint));
    }
    for (String part : key) {
      Column column = table.column(part);
      if (column.nullable()) {
        alterColumn(table, column, column.notNull());
      }
    }
    if (!key.isEmpty()) {
      Jdbc.execute(connection, sql.addKey(name, key));
    }
  }

  /** The new type with the old column's collation, which it would otherwise lose. */
  protected static Column collatedAsBefore(Column from, Column to) {
    String old = String.valueOf(from.nativeType());
    int collation = old.lastIndexOf(" COLLATE ");
    if (to.type().kind() == Kind.JSON || !to.type().isText() || !from.type().isText()) {
      return to;
    }
    String type = String.valueOf(to.nativeType()).replaceFirst(" COLLATE [^']*$", "");
    return new Column(
        to.name(),
        to.type(),
        to.nullable(),
        type + (collation < 0 ? "" : old.substring(collation)));
  }
}
