package dev.rowferry.agent.run;

import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.JobParser;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;

/** A source, a target and a home, for tests of whole runs. Connections are `from` and `to`. */
public final class Ferry implements AutoCloseable {
  public final TestDatabase source;
  public final TestDatabase target;
  public final Path home;
  public final List<String> notices = new java.util.concurrent.CopyOnWriteArrayList<>();
  private final Engine engine;

  public Ferry(dev.rowferry.testing.Engine from, dev.rowferry.testing.Engine to, Path home) {
    target = TestDatabase.create(to);
    source = TestDatabase.create(from);
    this.home = home;
    engine = new Engine(Home.at(home), Clock.systemUTC());
  }

  /** Runs a job of every table, with these options of the target in YAML's flow style. */
  public RunReport sync(String targetOptions, RunOptions.Flag... flags) {
    return run("source: from\ntargets: [{connection: to, " + targetOptions + "}]", flags);
  }

  public RunReport sync() {
    return sync("");
  }

  public RunReport run(String yaml, RunOptions.Flag... flags) {
    Progress progress =
        new Progress() {
          @Override
          public void notice(String text) {
            notices.add(text);
          }
        };
    return engine.run(job(yaml), RunOptions.of(flags), progress);
  }

  public Job job(String yaml) {
    String connections =
        "\nconnections: {from: '%s', to: '%s'}".formatted(source.url(), target.url());
    try {
      return JobParser.parse(Files.writeString(home.resolve("job.yaml"), yaml + connections));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Engine engine() {
    return engine;
  }

  @Override
  public void close() {
    engine.close();
    source.close();
    target.close();
  }
}
