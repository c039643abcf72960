package dev.rowferry.agent.dialect.sqlserver;

import dev.rowferry.agent.capture.ChangedKeys;
import dev.rowferry.agent.capture.Watch;
import dev.rowferry.agent.dialect.Dialect;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.proto.job.Source;
import dev.rowferry.store.row.BatchBuilder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Changed keys from Change Tracking. */
final class ChangeTracking implements ChangedKeys {
  private static final String DATABASE_TRACKED =
      "SELECT count(*) FROM sys.change_tracking_databases WHERE database_id = DB_ID()";

  private static final String VERSIONS =
      """
      SELECT CHANGE_TRACKING_MIN_VALID_VERSION(o.id), CHANGE_TRACKING_CURRENT_VERSION(), o.id,
        (SELECT begin_version FROM sys.change_tracking_tables WHERE object_id = o.id)
      FROM (SELECT OBJECT_ID(?) AS id) o
      """;

  private final Source source;
  private final Connection connection;
  private final SourceNames names;

  ChangeTracking(Source source) {
    this.source = source;
    connection = source.connection();
    names = new SourceNames(source);
  }

  @Override
  public List<String> script(List<Watch> tables) throws SQLException {
    List<String> script = new ArrayList<>();
    script.add(
        "IF (%s) = 0\n  ALTER DATABASE %s SET CHANGE_TRACKING = ON (CHANGE_RETENTION = 7 DAYS)"
            .formatted(DATABASE_TRACKED, names.database()));
    script.add(
        "-- Advised, so that a run sees all tables at one moment:\nALTER DATABASE %s SET ALLOW_SNAPSHOT_ISOLATION ON"
            .formatted(names.database()));
    for (Watch table : tables) {
      String name = names.table(table);
      script.add(
          ("IF NOT EXISTS (SELECT 1 FROM sys.change_tracking_tables WHERE object_id = OBJECT_ID(%s))"
                  + "\n  ALTER TABLE %s ENABLE CHANGE_TRACKING")
              .formatted(SourceNames.literal(name), name));
      if (!names.user().equals("[dbo]")) {
        script.add("GRANT SELECT, VIEW CHANGE TRACKING ON " + name + " TO " + names.user());
      }
    }
    return script;
  }

  @Override
  public List<String> missing(List<Watch> tables) throws SQLException {
    if (Jdbc.number(connection, DATABASE_TRACKED) == 0) {
      return List.of("Change Tracking is off in the database");
    }
    List<String> missing = new ArrayList<>();
    for (Watch table : tables) {
      String name = names.table(table);
      String granted = "SELECT HAS_PERMS_BY_NAME(?, 'OBJECT', 'VIEW CHANGE TRACKING')";
      if (!Jdbc.strings(connection, granted, name).contains("1")) {
        missing.add("the user lacks VIEW CHANGE TRACKING on " + name);
      } else if (versions(connection, name, "").minValid() == null) {
        missing.add("Change Tracking is off for " + name);
      }
    }
    return missing;
  }

  // Without snapshot isolation this is still safe: the rows are read after the version.
  @Override
  public void collect(Connection snapshot, List<Watch> tables) throws SQLException {
    String fork = names.recoveryFork();
    for (Watch table : tables) {
      String name = names.table(table);
      String saved = table.savedPlace();
      TrackedVersions versions = versions(snapshot, name, fork);
      String doubt = versions.doubt(table.table().name(), saved);
      if (!table.table().primaryKey().containsAll(table.keyNames())) {
        doubt = "Change Tracking tells only primary keys, and the job's key is another";
      }
      if (doubt == null && saved != null && table.wantsKeys()) {
        String changes =
            "CHANGETABLE(CHANGES %s, %d) AS c".formatted(name, TrackedVersions.version(saved));
        BatchBuilder keys = table.newKeys();
        Dialect dialect = source.dialect();
        dialect
            .reader()
            .read(snapshot, dialect.statements().select(table.key(), Sql.of(changes)), keys);
        keys.flush();
        // The cleanup may have run meanwhile.
        doubt = versions(snapshot, name, fork).doubt(table.table().name(), saved);
      }
      if (doubt != null) {
        table.compareEverything(doubt);
      }
      table.moveTo(versions.place());
    }
  }

  private static TrackedVersions versions(Connection session, String table, String fork)
      throws SQLException {
    return Jdbc.query(
            session,
            VERSIONS,
            List.of(table),
            row ->
                new TrackedVersions(
                    fork + " " + row.getString(3) + " " + row.getString(4),
                    row.getObject(1, Long.class),
                    row.getObject(2, Long.class)))
        .get(0);
  }
}
