package dev.rowferry.agent.dialect.postgres;

import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.QueryCatalog;
import dev.rowferry.agent.dialect.TypeMappings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

final class PostgresCatalog extends QueryCatalog {
  private static final Queries QUERIES =
      new Queries(
          """
          SELECT c.relname, c.relkind NOT IN ('r', 'p')
          FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
          WHERE n.nspname = ? AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
            AND NOT EXISTS (SELECT 1 FROM pg_depend d WHERE d.classid = 'pg_class'::regclass
                            AND d.objid = c.oid AND d.deptype = 'e')
          ORDER BY c.relname
          """,
          // A domain stands for the type under it, which other databases have too.
          """
          SELECT c.relname, a.attname,
            CASE t.typtype WHEN 'd' THEN format_type(t.typbasetype, t.typtypmod)
              ELSE format_type(a.atttypid, a.atttypmod) END
              || CASE WHEN a.attcollation <> t.typcollation
                THEN ' COLLATE ' || a.attcollation::regcollation ELSE '' END,
            NOT a.attnotnull,
            a.attidentity <> '' OR COALESCE(pg_get_expr(d.adbin, d.adrelid) LIKE 'nextval(%', false),
            a.attgenerated <> '', a.atthasdef
          FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
          JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
          JOIN pg_type t ON t.oid = a.atttypid
          LEFT JOIN pg_attrdef d ON d.adrelid = c.oid AND d.adnum = a.attnum
          WHERE n.nspname = ? AND c.relname IN (%s) AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
          ORDER BY a.attnum
          """,
          """
          SELECT c.relname, x.relname, i.indisprimary, i.indisunique,
            CASE WHEN i.indpred IS NULL AND i.indisvalid AND m.amname = 'btree' THEN a.attname END
          FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
          JOIN pg_index i ON i.indrelid = c.oid
          JOIN pg_class x ON x.oid = i.indexrelid JOIN pg_am m ON m.oid = x.relam
          CROSS JOIN unnest(i.indkey) WITH ORDINALITY k (attnum, place)
          LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = k.attnum
          WHERE n.nspname = ? AND c.relname IN (%s) AND k.place <= i.indnkeyatts
          ORDER BY x.relname, k.place
          """,
          """
          SELECT cn.nspname, c.relname, ca.attname, pn.nspname, p.relname, pa.attname, f.conname,
            f.confupdtype NOT IN ('a', 'r') OR f.confdeltype NOT IN ('a', 'r'),
            pg_get_constraintdef(f.oid)
          FROM pg_constraint f
          JOIN pg_class c ON c.oid = f.conrelid JOIN pg_namespace cn ON cn.oid = c.relnamespace
          JOIN pg_class p ON p.oid = f.confrelid JOIN pg_namespace pn ON pn.oid = p.relnamespace
          CROSS JOIN unnest(f.conkey, f.confkey) WITH ORDINALITY k (child, parent, place)
          JOIN pg_attribute ca ON ca.attrelid = c.oid AND ca.attnum = k.child
          JOIN pg_attribute pa ON pa.attrelid = p.oid AND pa.attnum = k.parent
          WHERE f.contype = 'f' AND f.conparentid = 0 AND (cn.nspname = ? OR pn.nspname = ?)
          ORDER BY c.relname, f.conname, k.place
          """);

  PostgresCatalog(Connection connection, TypeMappings types) throws SQLException {
    super(
        connection,
        types,
        QUERIES,
        Jdbc.strings(connection, "SELECT COALESCE(current_schema(), 'public')").get(0));
  }

  @Override
  public List<String> otherSchemas() throws SQLException {
    return Jdbc.strings(
        connection,
        """
        SELECT nspname FROM pg_namespace
        WHERE nspname NOT IN (?, 'information_schema') AND nspname !~ '^pg_' ORDER BY nspname
        """,
        ownSchema());
  }

  @Override
  public boolean hasSchema(String schema) throws SQLException {
    return !Jdbc.strings(connection, "SELECT 1 FROM pg_namespace WHERE nspname = ?", schema)
        .isEmpty();
  }

  @Override
  public Set<String> userTypes() throws SQLException {
    return Set.copyOf(
        Jdbc.strings(
            connection,
            """
            SELECT format_type(oid, NULL) FROM pg_type
            WHERE typnamespace <> 'pg_catalog'::regnamespace AND typarray <> 0
            UNION SELECT 'COLLATE ' || oid::regcollation FROM pg_collation
            WHERE collencoding IN (-1, pg_char_to_encoding(getdatabaseencoding()))
            """));
  }
}
