package dev.rowferry.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.agent.apply.Target;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.agent.work.RunOptions.Flag;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.JobParser;
import dev.rowferry.store.crypto.Keyring;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One seeded history of a source, a target and the jobs between them, with faults. Whatever
 * happens, the target must hold what the source held at some moment, and in the end its last.
 */
final class Simulation {
  private static final int STEPS = 14;

  private final Random random;
  private final Path folder;
  private final boolean direct;
  private final UnaryOperator<Target> bug;
  private final Set<List<String>> states = new HashSet<>();
  private final List<String> history = new ArrayList<>();
  private boolean needsResync;
  private int faults;

  /** {@code bug} lets a test show that a broken writer would be caught. */
  Simulation(long seed, Path folder, UnaryOperator<Target> bug) throws IOException {
    random = new Random(seed * 0x9e3779b97f4a7c15L);
    this.folder = Files.createDirectories(folder);
    this.bug = bug;
    direct = seed % 2 == 0;
  }

  /** Returns how many faults struck. */
  int play() throws IOException, SQLException {
    execute(
        "CREATE TABLE account (id INTEGER PRIMARY KEY, balance INT NOT NULL)",
        "CREATE TABLE entry (code TEXT PRIMARY KEY, account INT NOT NULL)",
        "CREATE TABLE note (words TEXT)",
        "INSERT INTO account VALUES (0, 100), (1, 100), (2, 100)");
    Files.createDirectories(folder.resolve("drop"));
    String keys = new Keyring(Home.at(folder.resolve("a")).path()).export();
    new Keyring(Home.at(folder.resolve("b")).path()).importKeys(keys, "a");
    for (int step = 0; step < STEPS; step++) {
      step();
      check();
    }
    if (!direct) {
      run("reader", "a", Wiring.DIRECT);
    }
    run(
        direct ? "direct" : "writer",
        "a",
        Wiring.DIRECT,
        needsResync ? Set.of(Flag.RESYNC) : Set.of());
    assertThat(rows("target")).as("after %s", history).isEqualTo(rows("source"));
    return faults;
  }

  private void step() throws IOException, SQLException {
    change();
    switch (random.nextInt(12)) {
      case 0 -> backUpOrRestore("a");
      case 1 -> backUpOrRestore("target.db");
      case 2 -> damageState();
      case 3 -> {
        if (!direct && random.nextInt(3) == 0) {
          // The feed goes back in time or begins again, which a writer must be told to accept.
          needsResync |= backUpOrRestore("drop");
        }
      }
      default -> {}
    }
    for (String job : direct ? List.of("direct") : List.of("reader", "writer")) {
      if (random.nextInt(4) > 0) {
        runWithFault(job);
      }
    }
  }

  private void runWithFault(String job) {
    Faults.Kind kind =
        List.of(Faults.Kind.values()).get(random.nextInt(Faults.Kind.values().length));
    int call = random.nextInt(20);
    boolean homeA = random.nextInt(5) > 0;
    history.add(job + (homeA ? " a " : " b ") + kind + " at " + call);
    Faults fault = new Faults(kind, call, () -> attempt(job, homeA ? "b" : "a", Wiring.DIRECT));
    attempt(job, homeA ? "a" : "b", fault.wiring());
    faults += fault.struck() ? 1 : 0;
  }

  private void attempt(String job, String home, Wiring wiring) {
    try {
      run(job, home, wiring);
    } catch (RuntimeException | Faults.Crash e) {
      // A crash on another thread arrives wrapped.
      if (!(e instanceof Failure)
          && Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
              .noneMatch(Faults.Crash.class::isInstance)) {
        throw e;
      }
      history.add("(" + e.getMessage() + ")");
    }
  }

  private void run(String job, String home, Wiring wiring) {
    run(job, home, wiring, Set.of());
  }

  private void run(String job, String home, Wiring wiring, Set<Flag> flags) {
    String yaml =
        switch (job) {
          case "direct" -> "source: from\ntargets: to";
          case "reader" -> "source: from\npublish: {drop: drop, feed: f}";
          default -> "subscribe: {drop: drop, feed: f}\ntargets: to";
        };
    Path file = folder.resolve(job + ".yaml");
    Wiring withBug =
        new Wiring(wiring.drops(), target -> bug.apply(wiring.targets().apply(target)));
    try (Engine engine = new Engine(Home.at(folder.resolve(home)), Clock.systemUTC(), withBug)) {
      Files.writeString(
          file,
          yaml
              + "\nconnections: {from: 'sqlite:source.db', to: 'sqlite:target.db', drop: 'file:drop'}");
      engine.run(JobParser.parse(file), RunOptions.of(flags.toArray(Flag[]::new)), Progress.SILENT);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void change() throws SQLException {
    for (int left = random.nextInt(4); left > 0; left--) {
      int id = random.nextInt(6);
      int amount = random.nextInt(3);
      execute(
          switch (random.nextInt(6)) {
            case 0 -> "DELETE FROM account WHERE id = " + id;
            case 1 -> "INSERT OR REPLACE INTO account VALUES (%d, %d)".formatted(id, amount);
            case 2 ->
                "UPDATE account SET balance = balance + %d WHERE id %% 2 = %d"
                    .formatted(amount - 1, id % 2);
            case 3 -> "INSERT OR REPLACE INTO entry VALUES ('e%d', %d)".formatted(id, amount);
            case 4 -> "DELETE FROM entry WHERE account = " + amount;
            default -> amount == 0 ? "DELETE FROM note" : "INSERT INTO note VALUES ('n')";
          });
    }
    states.add(rows("source"));
  }

  private void check() throws SQLException {
    List<String> target = rows("target");
    assertThat(target.isEmpty() || states.contains(target))
        .as("the source never held %s, after %s", target, history)
        .isTrue();
  }

  /** Returns whether it restored. */
  private boolean backUpOrRestore(String name) throws IOException {
    Path live = folder.resolve(name);
    Path backup = folder.resolve(name + ".backup");
    boolean restore = Files.exists(backup);
    history.add((restore ? "restore " : "back up ") + name);
    if (restore) {
      Files.move(live, Files.createTempDirectory(folder, "lost").resolve(name));
      Files.move(backup, live);
    } else {
      for (Path path : walk(live)) {
        Files.copy(path, backup.resolve(live.relativize(path)));
      }
    }
    return restore;
  }

  private void damageState() throws IOException {
    history.add("damage state");
    for (Path path : walk(folder.resolve("a"))) {
      if (path.endsWith("state.db")) {
        byte[] bytes = Files.readAllBytes(path);
        Files.write(path, Arrays.copyOf(bytes, bytes.length * random.nextInt(4) / 4));
      }
    }
  }

  private static List<Path> walk(Path root) throws IOException {
    if (!Files.exists(root)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.toList();
    }
  }

  private Connection connect(String database) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:sqlite:" + folder.resolve(database + ".db") + "?synchronous=OFF");
  }

  private void execute(String... statements) throws SQLException {
    try (Connection connection = connect("source")) {
      Jdbc.execute(connection, List.of(statements));
    }
  }

  private List<String> rows(String database) throws SQLException {
    try (Connection connection = connect(database)) {
      return Jdbc.number(
                  connection,
                  "SELECT COUNT(*) FROM sqlite_master WHERE name IN ('account', 'entry', 'note')")
              == 0
          ? List.of()
          : Jdbc.strings(
              connection,
              "SELECT id || '=' || balance FROM account UNION ALL SELECT code || '>' || account FROM entry"
                  + " UNION ALL SELECT words FROM note ORDER BY 1");
    }
  }
}
