package dev.rowferry.agent.dialect.mysql;

import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.QueryCatalog;
import dev.rowferry.agent.dialect.TypeMappings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

final class MysqlCatalog extends QueryCatalog {
  private static final Queries QUERIES =
      new Queries(
          """
          SELECT table_name, table_type LIKE '%VIEW' FROM information_schema.tables
          WHERE table_schema = ? AND table_type NOT IN ('SEQUENCE', 'TEMPORARY') ORDER BY table_name
          """,
          """
          SELECT table_name, column_name,
            CONCAT(column_type, COALESCE(CONCAT(' COLLATE ', collation_name), '')),
            is_nullable = 'YES', extra LIKE '%auto_increment%',
            COALESCE(generation_expression, '') <> '', column_default IS NOT NULL
          FROM information_schema.columns WHERE table_schema = ? AND table_name IN (%s)
          ORDER BY ordinal_position
          """,
          """
          SELECT table_name, index_name, index_name = 'PRIMARY', non_unique = 0,
            IF(index_name = 'PRIMARY' OR sub_part IS NULL AND index_type IN ('BTREE', 'HASH'),
              column_name, NULL)
          FROM information_schema.statistics WHERE table_schema = ? AND table_name IN (%s)
          ORDER BY index_name, seq_in_index
          """,
          // MariaDB hides referential_constraints from a user who may only read.
          """
          SELECT k.table_schema, k.table_name, k.column_name, k.referenced_table_schema,
            k.referenced_table_name, k.referenced_column_name, k.constraint_name,
            COALESCE(r.update_rule NOT IN ('RESTRICT', 'NO ACTION')
              OR r.delete_rule NOT IN ('RESTRICT', 'NO ACTION'), 1), NULL
          FROM (SELECT * FROM information_schema.key_column_usage
                WHERE table_schema = ? AND referenced_table_name IS NOT NULL) k
          LEFT JOIN (SELECT * FROM information_schema.referential_constraints
                     WHERE constraint_schema = ?) r
            ON r.constraint_name = k.constraint_name AND r.table_name = k.table_name
          ORDER BY k.table_name, k.constraint_name, k.ordinal_position
          """);

  MysqlCatalog(Connection connection, TypeMappings types) throws SQLException {
    super(connection, types, QUERIES, connection.getCatalog());
  }

  @Override
  public List<String> otherSchemas() {
    return List.of();
  }

  @Override
  public boolean hasSchema(String schema) throws SQLException {
    String query = "SELECT schema_name FROM information_schema.schemata WHERE schema_name = ?";
    return !Jdbc.strings(connection, query, schema).isEmpty();
  }
}
