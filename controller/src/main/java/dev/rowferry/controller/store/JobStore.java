package dev.rowferry.controller.store;

import dev.rowferry.proto.wire.Definition;
import dev.rowferry.proto.wire.Run;
import java.util.List;

/** Jobs, their versions and their runs, with bounded retention. */
public final class JobStore {
  public static final int RUNS_KEPT = 200;
  public static final int VERSIONS_KEPT = 100;

  private final Store store;

  public JobStore(Store store) {
    this.store = store;
  }

  public List<StoredJob> all() {
    return store.read(
        handle ->
            handle
                .select(
                    """
        SELECT v.definition, j.paused, j.agent_id, j.epoch, j.trigger_run, j.last_success_at, j.last_run
        FROM job j JOIN job_version v ON v.job = j.name AND v.version = j.version""")
                .map(
                    (row, context) ->
                        new StoredJob(
                            Store.parse(Definition.parser(), row.getBytes(1)),
                            row.getBoolean(2),
                            row.getString(3),
                            row.getLong(4),
                            row.getString(5),
                            row.getLong(6),
                            Store.parse(Run.parser(), row.getBytes(7))))
                .list());
  }

  public void save(StoredJob job) {
    store.write(
        handle ->
            handle.execute(
                """
        INSERT INTO job VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (name) DO UPDATE SET
          version = excluded.version, paused = excluded.paused, agent_id = excluded.agent_id,
          epoch = excluded.epoch, trigger_run = excluded.trigger_run,
          last_success_at = excluded.last_success_at, last_run = excluded.last_run""",
                job.name(),
                job.definition().getVersion(),
                job.paused(),
                job.agentId(),
                job.epoch(),
                job.trigger(),
                job.lastSuccessAt(),
                job.lastRun().toByteArray()));
  }

  public void addVersion(Definition definition) {
    store.write(
        handle -> {
          handle.execute(
              "INSERT INTO job_version VALUES (?, ?, ?)",
              definition.getName(),
              definition.getVersion(),
              definition.toByteArray());
          handle.execute(
              "DELETE FROM job_version WHERE job = ? AND version <= ?",
              definition.getName(),
              definition.getVersion() - VERSIONS_KEPT);
        });
  }

  /** Newest first. */
  public List<Definition> versions(String job) {
    return store.messages(
        Definition.parser(),
        "SELECT definition FROM job_version WHERE job = ? ORDER BY version DESC",
        job);
  }

  public void delete(String job) {
    store.write(
        handle -> {
          handle.execute("DELETE FROM job WHERE name = ?", job);
          handle.execute("DELETE FROM job_version WHERE job = ?", job);
          handle.execute("DELETE FROM run WHERE job = ?", job);
        });
  }

  public boolean hasRun(Run run) {
    return store.read(
        handle ->
            handle
                .select("SELECT 1 FROM run WHERE job = ? AND id = ?", run.getJob(), run.getId())
                .mapTo(Integer.class)
                .findOne()
                .isPresent());
  }

  public void addRun(Run run) {
    store.write(
        handle -> {
          handle.execute(
              "INSERT INTO run VALUES (?, ?, ?, ?)",
              run.getJob(),
              run.getId(),
              run.getStartedAt(),
              run.toByteArray());
          handle.execute(
              """
          DELETE FROM run WHERE job = ? AND started_at <=
            (SELECT started_at FROM run WHERE job = ? ORDER BY started_at DESC LIMIT 1 OFFSET ?)""",
              run.getJob(),
              run.getJob(),
              RUNS_KEPT);
        });
  }

  /** Newest first. */
  public List<Run> runs(String job, int limit) {
    return store.messages(
        Run.parser(),
        "SELECT report FROM run WHERE job = ? ORDER BY started_at DESC LIMIT ?",
        job,
        Math.max(limit, 0));
  }
}
