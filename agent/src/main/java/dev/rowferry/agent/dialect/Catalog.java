package dev.rowferry.agent.dialect;

import dev.rowferry.store.row.TableName;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a database holds. Names are spelled as the database spells them, and those in the
 * connection's own schema have a null schema.
 */
public interface Catalog {
  record Entry(TableName name, boolean view) {}

  String ownSchema();

  /** The schemas besides its own that "every table" takes in. */
  List<String> otherSchemas() throws SQLException;

  boolean hasSchema(String schema) throws SQLException;

  /** Tables and views, but not partitions; none if there is no such schema. */
  List<Entry> list(@Nullable String schema) throws SQLException;

  /** Those of the tables that exist, in a few round trips however many they are. */
  Map<TableName, CatalogTable> describe(Collection<TableName> tables) throws SQLException;

  /** The foreign keys that lead from or to any of these tables. */
  List<ForeignKey> foreignKeys(Collection<TableName> tables) throws SQLException;

  /** The types that the database's users made, as native types name them. */
  default Set<String> userTypes() throws SQLException {
    return Set.of();
  }

  default TableName name(@Nullable String schema, String table) {
    return new TableName(ownSchema().equals(schema) ? null : schema, table);
  }
}
