package dev.rowferry.agent.dialect;

import dev.rowferry.agent.run.Engine;
import dev.rowferry.agent.run.RunReport;
import dev.rowferry.agent.verify.Finding;
import dev.rowferry.agent.verify.Verdict;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.JobParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/** Runs a direct job between two connections, each given as the YAML of its keys. */
final class DirectJobs implements AutoCloseable {
  private final Path folder;
  private final Engine engine;
  private final String connections;

  DirectJobs(Path folder, String source, String target) {
    this.folder = folder;
    engine = new Engine(Home.at(folder.resolve("home")), Clock.systemUTC());
    connections = "connections: {from: {%s}, to: {%s}}\n".formatted(source, target);
  }

  DirectJobs(Path folder, Session source, Session target) {
    this(folder, keys(source), keys(target));
  }

  static String keys(Session session) {
    return "url: '" + session.server.url() + "'";
  }

  RunReport run(String table) {
    return run(table, "{}", "");
  }

  /** Each table has a job of its own. */
  RunReport run(String table, String tableKeys, String targetKeys) {
    String job =
        "source: {connection: from, tables: {'%s': %s}}\ntargets: [{connection: to, %s}]\n"
            .formatted(table, tableKeys, targetKeys);
    try {
      Path file = folder.resolve("job-" + table.replace("*", "all") + ".yaml");
      Files.createDirectories(folder);
      Files.writeString(file, connections + job);
      return engine.run(JobParser.parse(file), RunOptions.DEFAULT, Progress.SILENT);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What `verify` finds for the job that last ran this table, each as "kind key column". */
  List<String> differences(String table) {
    Job job = JobParser.parse(folder.resolve("job-" + table + ".yaml"));
    Verdict verdict = engine.verify(job, RunOptions.DEFAULT, 100, Progress.SILENT).tables().get(0);
    List<String> found = new ArrayList<>();
    verdict.flaw().ifPresent(flaw -> found.add(flaw.getMessage()));
    for (Finding row : verdict.findings()) {
      (row.columns().isEmpty() ? List.of("") : row.columns())
          .forEach(column -> found.add(Names.of(row.kind()) + " " + row.key() + " " + column));
    }
    return found;
  }

  @Override
  public void close() {
    engine.close();
  }
}
