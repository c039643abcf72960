package dev.rowferry.agent.run;

import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.Subscribe;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.LocalFolder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A small file for each job, from which schedules resume and {@code status} reports. */
public final class RunRecords {
  private static final String VERSION = "1";
  private static final String SUFFIX = ".properties";
  private static final int MAX_BYTES = 1 << 20;

  private final Folder folder;
  private final Clock clock;

  public RunRecords(Home home, Clock clock) {
    folder = new LocalFolder(home.path().resolve("status"));
    this.clock = clock;
  }

  public Optional<RunRecord> of(Job job) {
    return read(path(job));
  }

  public Optional<Instant> lastStart(Job job) {
    return of(job).map(RunRecord::started);
  }

  public List<RunRecord> all() {
    return paths()
        .flatMap(path -> read(path).stream())
        .sorted(Comparator.comparing(RunRecord::name))
        .toList();
  }

  /** Says whether any job had this name. */
  public boolean forget(String name) {
    List<String> named =
        paths()
            .filter(path -> read(path).filter(run -> run.name().equals(name)).isPresent())
            .toList();
    named.forEach(folder::delete);
    return !named.isEmpty();
  }

  /** A run that was stopped leaves no record, so that it counts as missed. */
  RunReport record(Job job, Supplier<RunReport> run) {
    Instant started = clock.instant();
    Optional<RunRecord> before = of(job);
    RunReport report;
    try {
      report = run.get();
    } catch (Failure e) {
      // A job that has only ever been mistyped would be listed as failing for good.
      if (!Thread.currentThread().isInterrupted()
          && (before.isPresent() || !(e instanceof InvalidInput))) {
        try {
          write(
              job,
              started,
              e.publicMessage(),
              before.map(RunRecord::succeeded).orElse(null),
              before.map(RunRecord::sequence).orElse(0L));
        } catch (Failure unwritten) {
          e.addSuppressed(unwritten);
        }
      }
      throw e;
    }
    write(job, started, null, clock.instant(), report.sequence());
    return report;
  }

  private void write(
      Job job,
      Instant started,
      @Nullable String problem,
      @Nullable Instant succeeded,
      long sequence) {
    Properties file = new Properties();
    file.putAll(
        Map.of(
            "version",
            VERSION,
            "name",
            job.name(),
            "started",
            started.toString(),
            "sequence",
            Long.toString(sequence)));
    BiConsumer<String, Optional<?>> optional =
        (key, value) -> value.ifPresent(present -> file.setProperty(key, present.toString()));
    optional.accept("problem", Optional.ofNullable(problem));
    optional.accept("succeeded", Optional.ofNullable(succeeded));
    optional.accept("next", Scheduler.due(job, started, started));
    optional.accept(
        "stale_at",
        Optional.ofNullable(job.subscribe())
            .map(Subscribe::staleAfter)
            .map(limit -> Objects.requireNonNullElse(succeeded, started).plus(limit)));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      file.store(bytes, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    folder.replace(path(job), bytes.toByteArray());
  }

  private Optional<RunRecord> read(String path) {
    return folder.read(path, MAX_BYTES).flatMap(bytes -> parse(path, bytes));
  }

  /** Empty for a damaged file, which the job's next run replaces. */
  private Optional<RunRecord> parse(String path, byte[] bytes) {
    Properties file = new Properties();
    try {
      file.load(new ByteArrayInputStream(bytes));
      String version = file.getProperty("version", VERSION);
      if (!version.equals(VERSION)) {
        throw new Failure(
            "%s/%s has version %s, and this release reads version %s"
                .formatted(folder, path, version, VERSION),
            "Use the release that wrote it, or delete the file");
      }
      return Optional.of(
          new RunRecord(
              file.getProperty("name", path),
              Instant.parse(file.getProperty("started", "")),
              file.getProperty("problem"),
              time(file, "succeeded"),
              Long.parseLong(file.getProperty("sequence", "")),
              time(file, "next"),
              time(file, "stale_at")));
    } catch (IOException | IllegalArgumentException | DateTimeParseException e) {
      return Optional.empty();
    }
  }

  private static @Nullable Instant time(Properties file, String key) {
    return file.containsKey(key) ? Instant.parse(file.getProperty(key)) : null;
  }

  private Stream<String> paths() {
    return folder.list("").stream().map(Folder.Entry::path).filter(path -> path.endsWith(SUFFIX));
  }

  private static String path(Job job) {
    return Fingerprint.of(job.name(), String.valueOf(job.folder())) + SUFFIX;
  }
}
