package dev.rowferry.agent.dialect.sqlserver;

import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.QueryCatalog;
import dev.rowferry.agent.dialect.TypeMappings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

final class SqlServerCatalog extends QueryCatalog {
  private static final String TABLES =
      """
      SELECT name, CASE type WHEN 'V' THEN 1 ELSE 0 END FROM sys.objects
      WHERE schema_id = SCHEMA_ID(?) AND type IN ('U', 'V') AND is_ms_shipped = 0 ORDER BY name
      """;

  // An alias type counts as the type beneath it. 240 is every CLR type, such as geography.
  private static final String COLUMNS =
      """
      SELECT table_name, name,
        CONCAT(type_name,
          CASE
            WHEN type_name IN ('char', 'varchar', 'nchar', 'nvarchar', 'binary', 'varbinary')
              THEN CASE WHEN max_length < 0 THEN '(max)'
                ELSE CONCAT('(', max_length / CASE WHEN type_name LIKE 'n%' THEN 2 ELSE 1 END, ')') END
            WHEN type_name IN ('decimal', 'numeric') THEN CONCAT('(', digits, ',', scale, ')')
            WHEN type_name IN ('time', 'datetime2', 'datetimeoffset') THEN CONCAT('(', scale, ')')
          END,
          ' COLLATE ' + collation_name,
          CASE WHEN type_name IN ('char', 'varchar', 'text')
            THEN CONCAT(' /* code page ', CAST(COLLATIONPROPERTY(collation_name, 'CodePage') AS int), ' */')
          END),
        is_nullable, is_identity,
        CASE WHEN is_computed = 1 OR generated_always_type > 0 OR type_name = 'timestamp' THEN 1 ELSE 0 END,
        CASE WHEN default_object_id <> 0 OR is_identity = 1 THEN 1 ELSE 0 END
      FROM (
        SELECT o.name AS table_name, c.name, c.column_id, c.max_length, c.precision AS digits, c.scale,
          c.collation_name, c.is_nullable, c.is_identity, c.is_computed, c.generated_always_type,
          c.default_object_id,
          TYPE_NAME(CASE c.system_type_id WHEN 240 THEN c.user_type_id ELSE c.system_type_id END) AS type_name
        FROM sys.objects o JOIN sys.columns c ON c.object_id = o.object_id
        WHERE o.schema_id = SCHEMA_ID(?) AND o.name IN (%s) AND o.type IN ('U', 'V')) c
      ORDER BY table_name, column_id
      """;

  private static final String INDEXES =
      """
      SELECT o.name, i.name, i.is_primary_key, i.is_unique, CASE i.has_filter WHEN 0 THEN c.name END
      FROM sys.tables o
        JOIN sys.indexes i ON i.object_id = o.object_id
        JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
        JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id
      WHERE o.schema_id = SCHEMA_ID(?) AND o.name IN (%s)
        AND i.type IN (1, 2) AND i.is_disabled = 0 AND i.is_hypothetical = 0 AND k.key_ordinal > 0
      ORDER BY o.name, i.name, k.key_ordinal
      """;

  // Without the disabled ones, which restoring would switch on.
  private static final String FOREIGN_KEYS =
      """
      SELECT SCHEMA_NAME(t.schema_id), t.name, c.name, SCHEMA_NAME(p.schema_id), p.name, pc.name, f.name,
        CASE WHEN f.delete_referential_action <> 0 OR f.update_referential_action <> 0 THEN 1 ELSE 0 END,
        NULL
      FROM sys.foreign_keys f
        JOIN sys.foreign_key_columns k ON k.constraint_object_id = f.object_id
        JOIN sys.tables t ON t.object_id = f.parent_object_id
        JOIN sys.tables p ON p.object_id = f.referenced_object_id
        JOIN sys.columns c ON c.object_id = t.object_id AND c.column_id = k.parent_column_id
        JOIN sys.columns pc ON pc.object_id = p.object_id AND pc.column_id = k.referenced_column_id
      WHERE (t.schema_id = SCHEMA_ID(?) OR p.schema_id = SCHEMA_ID(?)) AND f.is_disabled = 0
      ORDER BY t.name, f.name, k.constraint_column_id
      """;

  SqlServerCatalog(Connection connection, TypeMappings types) throws SQLException {
    super(
        connection,
        types,
        new Queries(TABLES, COLUMNS, INDEXES, FOREIGN_KEYS),
        Jdbc.strings(connection, "SELECT COALESCE(SCHEMA_NAME(), 'dbo')").get(0));
  }

  @Override
  public List<String> otherSchemas() throws SQLException {
    return Jdbc.strings(
        connection,
        "SELECT DISTINCT SCHEMA_NAME(schema_id) FROM sys.tables"
            + " WHERE is_ms_shipped = 0 AND schema_id <> SCHEMA_ID(?) ORDER BY 1",
        ownSchema());
  }

  @Override
  public boolean hasSchema(String schema) throws SQLException {
    return Jdbc.strings(connection, "SELECT SCHEMA_ID(?)", schema).get(0) != null;
  }
}
