package dev.rowferry.agent.run;

import dev.rowferry.agent.apply.Apply;
import dev.rowferry.agent.apply.Target;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.JobParser;
import dev.rowferry.store.crypto.Keyring;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** One side of a feed: a home, a database, and a job between that database and the drop. */
final class Company {
  final Path home;
  final TestDatabase database;
  final List<String> notices = new CopyOnWriteArrayList<>();
  final AtomicInteger transactions = new AtomicInteger();
  final List<String> partners = new ArrayList<>();

  /** The keys of the drop's connection. */
  String drop;

  /** How far this company's clock is ahead. */
  Duration later = Duration.ZERO;

  Company(Path home, TestDatabase database, String drop) {
    this.home = home;
    this.database = database;
    this.drop = drop;
  }

  void swapKeysWith(Company other) {
    partners.add(other.key());
    other.partners.add(key());
  }

  String key() {
    return new Keyring(home).current().publicKey().toString();
  }

  RunReport publish(RunOptions.Flag... flags) {
    return publish("", flags);
  }

  RunReport publish(String options, RunOptions.Flag... flags) {
    return run(job("source: db\npublish: {drop: drop, feed: shop, " + options + "}"), flags);
  }

  RunReport apply(RunOptions.Flag... flags) {
    return run(writer(""), flags);
  }

  RunReport replay(long from, Long to) {
    try (Engine engine = engine()) {
      return engine.replay(writer(""), from, to, RunOptions.DEFAULT, Progress.SILENT);
    }
  }

  Job writer(String options) {
    return job("subscribe: {drop: drop, feed: shop, " + options + "}\ntargets: db");
  }

  RunReport run(Job job, RunOptions.Flag... flags) {
    Progress progress =
        new Progress() {
          @Override
          public void notice(String text) {
            notices.add(text);
          }
        };
    try (Engine engine = engine()) {
      return engine.run(job, RunOptions.of(flags), progress);
    }
  }

  List<String> rows() {
    return database.lines("SELECT id, name FROM item ORDER BY id");
  }

  Job job(String yaml) {
    String connections =
        "\nconnections: {db: '%s', files: 'file:files', drop: {%s, recipients: %s, publishers: %s}}"
            .formatted(database.url(), drop, partners, partners);
    try {
      Files.createDirectories(home);
      return JobParser.parse(Files.writeString(home.resolve("job.yaml"), yaml + connections));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Engine engine() {
    return new Engine(
        Home.at(home),
        Clock.offset(Clock.systemUTC(), later),
        new Wiring(folder -> folder, this::counting));
  }

  private Target counting(Target real) {
    return (Target)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Target.class},
            (proxy, method, arguments) -> {
              transactions.addAndGet(method.getReturnType() == Apply.class ? 1 : 0);
              try {
                return method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
