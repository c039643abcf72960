package dev.rowferry.agent.dialect.postgres;

import dev.rowferry.agent.capture.Watch;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.store.row.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** A job's publication: what it must hold, and which relations stand for each table in the log. */
final class Publication {
  /**
   * A table, or one of its partitions or heirs.
   *
   * @param published whether every change to its rows is published
   * @param identifies whether the log has the old key of each row that is updated or deleted
   * @param version changes with whatever alters rows, or their publishing, without a trace in the
   *     log
   */
  record Member(int oid, String name, boolean published, boolean identifies, String version) {}

  private static final String MEMBERS =
      """
      WITH RECURSIVE tree (oid) AS (
        SELECT CAST(? AS regclass)::oid
        UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = tree.oid)
      SELECT c.oid, format('%I.%I', n.nspname, c.relname),
        c.relkind = 'p' OR EXISTS (
          SELECT FROM pg_publication_tables t
          WHERE t.pubname = p.pubname AND to_jsonb(t) ->> 'rowfilter' IS NULL
            AND format('%I.%I', t.schemaname, t.tablename)::regclass::oid IN (
              SELECT c.oid UNION SELECT relid FROM pg_partition_ancestors(c.oid))),
        c.relkind = 'p' OR c.relreplident = 'f' OR EXISTS (
          SELECT FROM pg_index i
          WHERE i.indrelid = c.oid AND i.indimmediate
            AND CASE c.relreplident WHEN 'd' THEN i.indisprimary ELSE i.indisreplident END
            AND ? <@ ARRAY(
              SELECT attname::text FROM pg_attribute
              WHERE attrelid = c.oid AND attnum = ANY ((i.indkey::int2[])[0:i.indnkeyatts - 1]))),
        concat_ws(' ', c.oid, c.relfilenode, c.relnatts, p.xmin,
          (SELECT oid FROM pg_publication_rel WHERE prpubid = p.oid AND prrelid = c.oid))
      FROM tree JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = c.relnamespace
      LEFT JOIN pg_publication p ON p.pubname = ?
      ORDER BY c.oid
      """;

  private final String name;
  private final Statements statements;

  Publication(String name, Statements statements) {
    this.name = name;
    this.statements = statements;
  }

  List<Member> members(Connection connection, Watch table) throws SQLException {
    return Jdbc.query(
        connection,
        MEMBERS,
        List.of(
            statements.table(table.table().name()),
            connection.createArrayOf("text", table.keyNames().toArray()),
            name),
        row ->
            new Member(
                (int) row.getLong(1),
                row.getString(2),
                row.getBoolean(3),
                row.getBoolean(4),
                row.getString(5)));
  }

  List<String> script(Connection connection, List<Watch> tables) throws SQLException {
    Set<String> script = new LinkedHashSet<>();
    Set<String> names = new LinkedHashSet<>();
    for (Watch table : tables) {
      // First, because the server refuses to update a published table that has no identity.
      for (Member member : members(connection, table)) {
        if (!member.identifies()) {
          script.add("ALTER TABLE " + member.name() + " REPLICA IDENTITY FULL");
        }
      }
      TableName own = table.table().name();
      names.add(
          statements.table(
              new TableName(
                  Objects.requireNonNullElse(own.schema(), connection.getSchema()), own.name())));
    }
    String list = String.join(", ", names);
    if (completeness(connection).isEmpty()) {
      script.add("CREATE PUBLICATION " + name + " FOR TABLE " + list);
    } else {
      script.add("ALTER PUBLICATION " + name + " SET TABLE " + list);
      script.add(
          "ALTER PUBLICATION " + name + " SET (publish = 'insert, update, delete, truncate')");
    }
    return List.copyOf(script);
  }

  List<String> missing(Connection connection, List<Watch> tables) throws SQLException {
    List<Boolean> complete = completeness(connection);
    if (complete.isEmpty()) {
      return List.of("there is no publication " + name);
    }
    List<String> missing = new ArrayList<>();
    if (!complete.get(0)) {
      missing.add("the publication " + name + " leaves out some kinds of change");
    }
    for (Watch table : tables) {
      for (Member member : members(connection, table)) {
        if (!member.published()) {
          missing.add("the publication " + name + " does not have all of " + member.name());
        } else if (!member.identifies()) {
          missing.add("the replica identity of " + member.name() + " does not include the key");
        }
      }
    }
    return missing;
  }

  /** Whether it publishes every kind of change; nothing if it does not exist. */
  private List<Boolean> completeness(Connection connection) throws SQLException {
    return Jdbc.query(
        connection,
        "SELECT pubinsert AND pubupdate AND pubdelete AND pubtruncate FROM pg_publication"
            + " WHERE pubname = ?",
        List.of(name),
        row -> row.getBoolean(1));
  }
}
