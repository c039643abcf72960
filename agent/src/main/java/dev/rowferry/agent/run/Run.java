package dev.rowferry.agent.run;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.apply.DatabaseTarget;
import dev.rowferry.agent.apply.Target;
import dev.rowferry.agent.apply.WriterId;
import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.connect.Databases;
import dev.rowferry.agent.dialect.Access;
import dev.rowferry.agent.dialect.LocalStore;
import dev.rowferry.agent.files.FolderSnapshot;
import dev.rowferry.agent.files.FolderTarget;
import dev.rowferry.agent.plan.SourcePlanner;
import dev.rowferry.agent.plan.TablePlan;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.plan.TargetPlanner;
import dev.rowferry.agent.read.DatabaseSnapshot;
import dev.rowferry.agent.read.SourceSnapshot;
import dev.rowferry.agent.shape.Shapes;
import dev.rowferry.agent.shape.mask.MaskSecret;
import dev.rowferry.agent.subset.SubsetSnapshot;
import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.agent.work.Task;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.connection.Connections;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.CsvOptions;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.Source;
import dev.rowferry.proto.job.TargetSpec;
import dev.rowferry.proto.job.TargetTable;
import dev.rowferry.store.crypto.Keyring;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.LocalFolder;
import dev.rowferry.store.log.Feed;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a job, and the way to everything that the job names. */
record Run(
    Job job,
    RunOptions options,
    Progress progress,
    Home home,
    Connections connections,
    Databases databases,
    Clock clock,
    Wiring wiring) {

  SourceSnapshot openSource() {
    Source source = requireNonNull(job.source());
    if (connections.get(source.connection()) instanceof FolderSpec folder) {
      return FolderSnapshot.open(folder, source);
    }
    if (source.tables().stream().anyMatch(table -> table.file() != null)) {
      throw new InvalidInput(
          "`" + source.connection() + "` is not a folder, so it has no `file`",
          "Read files from a connection such as file:FOLDER or s3://bucket");
    }
    Database database = database(source.connection(), Access.READ);
    return source.subset() == null
        ? DatabaseSnapshot.open(database, source)
        : SubsetSnapshot.open(database, source, home.folder("scratch"));
  }

  /** The feed, if there is one, remembers the fields of documents. */
  List<TablePlan> plan(SourceSnapshot source, @Nullable Feed feed) {
    return SourcePlanner.plan(
        source.tables(),
        table -> source.rows(table).usesRunParameters(),
        new Notes(this, feed).surveyDocuments(source),
        new Shapes(() -> maskSecret(null)).alsoFollow(source.undeclaredReferences()));
  }

  List<TargetPlan> plan(TargetSpec target, List<TableSchema> tables) {
    return TargetPlanner.plan(target, tables, () -> maskSecret(target));
  }

  /** The secret of the target if one is given, else of what the job reads, else of the home. */
  MaskSecret maskSecret(@Nullable TargetSpec target) {
    String read =
        job.source() != null ? job.source().connection() : requireNonNull(job.subscribe()).drop();
    return new MaskSecret(
        Stream.concat(Stream.ofNullable(target).map(TargetSpec::connection), Stream.of(read))
            .flatMap(name -> Stream.ofNullable(connections.get(name).maskSecret()))
            .findFirst()
            .orElseGet(() -> keyring().maskSecret()));
  }

  /**
   * The target at this place in the job's list. {@code origin} says where the job's rows are from.
   */
  Target openTarget(int index, String origin) {
    return wiring.targets().apply(newTarget(index, origin));
  }

  private Target newTarget(int index, String origin) {
    String connection = job.targets().get(index).connection();
    if (connections.get(connection) instanceof FolderSpec folder) {
      connections.writable(connection);
      return new FolderTarget(
          folder, writerId(index, origin), options, progress, home.folder("scratch"), clock);
    }
    TargetSpec spec = job.targets().get(index);
    if (Stream.concat(Stream.of(spec.defaults()), spec.tables().stream().map(TargetTable::options))
        .anyMatch(table -> !table.csv().equals(CsvOptions.DEFAULT))) {
      throw new InvalidInput(
          "`csv` applies to files, and `" + connection + "` is not a folder",
          "Take it out of this target");
    }
    return databaseTarget(index, origin, Access.WRITE);
  }

  DatabaseTarget databaseTarget(int index, String origin, Access access) {
    Database database = database(job.targets().get(index).connection(), access);
    return new DatabaseTarget(database, writerId(index, origin), options, progress, clock, home);
  }

  private WriterId writerId(int index, String origin) {
    TargetSpec spec = job.targets().get(index);
    String address = connections.get(spec.connection()).address();
    long twins =
        job.targets().subList(0, index).stream()
            .filter(earlier -> connections.get(earlier.connection()).address().equals(address))
            .count();
    return new WriterId(
        Fingerprint.of(job.name(), origin, Long.toString(twins)),
        "the job " + job.name() + ", which reads " + origin);
  }

  /**
   * Gets the state's library and the targets' connections ready while the source is opened. In a
   * new process each takes a tenth of a second. Whatever fails here fails again when it is needed.
   */
  void connectAhead(Access access) {
    Task.start(
        "ahead",
        () -> {
          for (TargetSpec target : job.targets()) {
            // Only servers: opening a file would make it, even if the source then fails.
            if (connections.get(target.connection()) instanceof DatabaseSpec spec
                && spec.url().contains("//")) {
              databases.get(spec, access);
            }
          }
          return this;
        });
    Task.start("ahead", LocalStore::loadLibrary);
  }

  Database database(String connection, Access access) {
    if (access == Access.WRITE) {
      connections.writable(connection);
    }
    return databases.get(connections.database(connection), access);
  }

  Feed feed(Folder folder, FolderSpec drop, String name) {

    return Feed.of(wiring.drops().apply(folder), drop, name, keyring(), clock);
  }

  /** Where a direct job's logs wait for its targets. */
  Feed privateFeed(Path jobFolder) {
    return new Feed(
        wiring.drops().apply(new LocalFolder(jobFolder.resolve("drop"))),
        "direct",
        keyring(),
        List.of(),
        List.of(),
        clock);
  }

  private Keyring keyring() {
    return new Keyring(home.path());
  }

  boolean isDry() {
    return options.has(RunOptions.Flag.DRY_RUN);
  }
}
