package dev.rowferry.agent.dialect.sqlite;

import dev.rowferry.agent.dialect.QueryCatalog;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

final class SqliteCatalog extends QueryCatalog {
  static final String SCHEMA = "main";

  private static final String TABLES =
      """
      SELECT name, type = 'view' FROM pragma_table_list
      WHERE schema = ? AND type IN ('table', 'view', 'virtual') AND substr(name, 1, 7) <> 'sqlite_'
      ORDER BY name
      """;

  // A column's collation shows only in the indexes of its constraints, which is where it matters.
  private static final String COLUMNS =
      """
      SELECT t.name, c.name,
        iif(c.type = '', 'ANY', c.type || coalesce((
          SELECT ' COLLATE ' || upper(x.coll)
          FROM pragma_index_list(t.name, t.schema) i, pragma_index_xinfo(i.name, t.schema) x
          WHERE i.origin <> 'c' AND x.key AND x.cid = c.cid AND upper(x.coll) <> 'BINARY'), '')),
        NOT c."notnull" AND c.pk = 0, 0, c.hidden > 1,
        c.dflt_value IS NOT NULL OR (c.pk = 1 AND NOT EXISTS (
          SELECT 1 FROM pragma_index_list(t.name, t.schema) WHERE origin = 'pk'))
      FROM pragma_table_list t CROSS JOIN pragma_table_xinfo(t.name, t.schema) c
      WHERE t.schema = ? AND t.name IN (%s) AND c.hidden <> 1
      ORDER BY t.name, c.cid
      """;

  // An INTEGER primary key is the row's own id, and has no index.
  private static final String INDEXES =
      """
      WITH t AS MATERIALIZED (SELECT * FROM pragma_table_list WHERE schema = ? AND name IN (%s))
      SELECT t.name, '', 1, 1, c.name, c.pk
      FROM t CROSS JOIN pragma_table_xinfo(t.name, t.schema) c WHERE c.pk > 0
      UNION ALL
      SELECT t.name, i.name, 0, i."unique", iif(i.partial, NULL, x.name), x.seqno
      FROM t CROSS JOIN pragma_index_list(t.name, t.schema) i
        CROSS JOIN pragma_index_info(i.name, t.schema) x
      WHERE i.origin <> 'pk'
      ORDER BY 1, 2, 6
      """;

  // A reference spells its parent in any case, and may leave out the parent's columns.
  private static final String FOREIGN_KEYS =
      """
      SELECT t.schema, t.name, f."from", p.schema, p.name, c.name, t.name || '_' || f.id, 0, NULL
      FROM pragma_table_list t CROSS JOIN pragma_foreign_key_list(t.name, t.schema) f
        CROSS JOIN (SELECT 'main' AS schema, name FROM sqlite_schema WHERE type = 'table') p
        CROSS JOIN pragma_table_xinfo(p.name, p.schema) c
      WHERE t.schema IN (?, ?) AND t.type = 'table' AND p.name = f."table" COLLATE NOCASE
        AND iif(f."to" IS NULL, c.pk = f.seq + 1, c.name = f."to" COLLATE NOCASE)
      ORDER BY t.name, f.id, f.seq
      """;

  private final SqliteTypes types;
  private final Statements statements;

  SqliteCatalog(Connection connection, SqliteTypes types, Statements statements) {
    super(connection, types, new Queries(TABLES, COLUMNS, INDEXES, FOREIGN_KEYS), SCHEMA);
    this.types = types;
    this.statements = statements;
  }

  @Override
  public List<String> otherSchemas() {
    return List.of();
  }

  @Override
  public boolean hasSchema(String schema) {
    return schema.equals(SCHEMA);
  }

  @Override
  protected List<Column> complete(TableName table, List<Column> columns) throws SQLException {
    Sql rows = statements.select(columns, Sql.of(statements.table(table)));
    return StoredClasses.resolve(connection, rows, columns, types);
  }
}
