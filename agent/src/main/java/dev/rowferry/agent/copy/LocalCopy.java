package dev.rowferry.agent.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.ValueParser;
import dev.rowferry.store.row.ValueText;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UTFDataFormatException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All the rows of one table, for a writer that needs more of them than a delta has.
 *
 * <p>Each version is a file named by its stamp, which stands for a position. A new version is
 * written before the target commits and the old one is removed after, so whichever position the
 * target turns out to have, its version is there. The copy is a cache: where a version is missing
 * or damaged, the table is rebuilt from a base.
 */
public final class LocalCopy {
  private static final String TITLE = "rowferry local copy 1";
  private static final long MEMORY_BYTES = 32 << 20;

  private final Path folder;
  private final long memoryBytes;

  /** The folder is this table's alone. */
  public LocalCopy(Path folder) {
    this(folder, MEMORY_BYTES);
  }

  LocalCopy(Path folder, long memoryBytes) {
    this.folder = folder;
    this.memoryBytes = memoryBytes;
  }

  /** Whether this version is there, complete, and in a format that this program knows. */
  public boolean has(String stamp) {
    try (Version version = open(stamp)) {
      return version != null;
    }
  }

  /** Starts a version from all of the table's rows, which reach the sink as they are added. */
  public Update replace(TableSchema schema, Consumer<RowBatch> sink) {
    return new Update(null, schema, sink);
  }

  /**
   * Starts a version from an earlier one and changes. All its rows reach the sink at the finish.
   */
  public Update change(String from, TableSchema schema, Consumer<RowBatch> sink) {
    return new Update(from, schema, sink);
  }

  /** Makes a version, if it is there, also that of a later stamp at which nothing has changed. */
  public void carry(String from, String stamp) {
    try {
      if (!from.equals(stamp) && Files.exists(file(from))) {
        Files.deleteIfExists(file(stamp));
        link(file(from), file(stamp));
      }
    } catch (IOException e) {
      throw BatchFile.failure(folder, e);
    }
  }

  private static void link(Path existing, Path name) throws IOException {
    try {
      Files.createLink(name, existing);
    } catch (IOException | UnsupportedOperationException e) {
      // Some volumes have no hard links.
      Files.copy(existing, name);
    }
  }

  /** Removes every version but these. */
  public void keepOnly(Collection<String> stamps) {
    List<Path> kept = stamps.stream().map(this::file).toList();
    if (!Files.exists(folder)) {
      return;
    }
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(path -> !kept.contains(path)).toList()) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      throw BatchFile.failure(folder, e);
    }
  }

  private Path file(String stamp) {
    return folder.resolve(java.util.UUID.nameUUIDFromBytes(stamp.getBytes(UTF_8)) + ".rows");
  }

  private record Version(List<Column> columns, BatchFile batches) implements AutoCloseable {
    @Override
    public void close() {
      batches.close();
    }
  }

  // The file begins with its own length, written last, so one that is cut short is known at once.
  private @Nullable Version open(String stamp) {
    Path path = file(stamp);
    if (!Files.exists(path)) {
      return null;
    }
    try {
      FileChannel channel = FileChannel.open(path);
      try {
        DataInputStream in = new DataInputStream(Channels.newInputStream(channel));
        if (in.readLong() == channel.size() && in.readUTF().equals(TITLE)) {
          List<Column> columns = new ArrayList<>();
          for (int count = in.readInt(); columns.size() < count; ) {
            columns.add(
                new Column(
                    in.readUTF(),
                    new LogicalType(Kind.valueOf(in.readUTF()), in.readInt(), in.readInt())));
          }
          return new Version(
              columns,
              new BatchFile(path, channel, columns.stream().map(Column::type).toList(), List.of()));
        }
      } catch (EOFException | UTFDataFormatException | IllegalArgumentException e) {
        // A damaged version counts as missing.
      }
      channel.close();
      return null;
    } catch (IOException e) {
      throw BatchFile.failure(path, e);
    }
  }

  /** A version being written. Closing it unfinished leaves no trace. */
  public final class Update implements AutoCloseable {
    private final @Nullable String from;

    private final Path draft;
    private final TableSchema schema;
    private final Consumer<RowBatch> sink;
    private final FileChannel channel;
    private final BatchFile rows;
    private final @Nullable BatchFile changes;

    private Update(@Nullable String from, TableSchema schema, Consumer<RowBatch> sink) {
      this.from = from;
      this.schema = schema;
      this.sink = sink;
      try {
        draft = Files.createTempFile(Files.createDirectories(folder), "draft", ".tmp");
        Files.write(draft, header());
        channel = FileChannel.open(draft, StandardOpenOption.WRITE);
        rows = new BatchFile(draft, channel.position(channel.size()), schema.types(), List.of());
      } catch (IOException e) {
        throw BatchFile.failure(folder, e);
      }
      changes =
          from == null ? null : BatchFile.temporary(folder, schema.types(), schema.keyTypes());
    }

    private byte[] header() throws IOException {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      DataOutputStream out = new DataOutputStream(bytes);
      out.writeLong(0);
      out.writeUTF(TITLE);
      out.writeInt(schema.columns().size());
      for (Column column : schema.columns()) {
        out.writeUTF(column.name());
        out.writeUTF(column.type().kind().name());
        out.writeInt(column.type().size());
        out.writeInt(column.type().scale());
      }
      return bytes.toByteArray();
    }

    /** Changes apply in the order in which they are added. */
    public void add(Change change, RowBatch batch) {
      if (changes != null) {
        changes.add(change, batch);
      } else if (change == Change.UPSERT) {
        keep(batch);
      }
    }

    /** Completes the version, and returns how many rows it has. */
    public long finish(String stamp) {
      Path path = file(stamp);
      try {
        if (from != null && changes != null) {
          merge(from, changes);
        }
        channel.write(ByteBuffer.allocate(Long.BYTES).putLong(0, channel.size()), 0);
        rows.close();
        Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        throw BatchFile.failure(path, e);
      }
      return rows.rowCount();
    }

    private void merge(String earlier, BatchFile changed) throws IOException {
      try (Version version = open(earlier)) {
        if (version == null) {
          throw new BatchFile.Damaged(file(earlier));
        }
        Iterator<RowBatch> old = version.batches().rows(batch -> widen(batch, version.columns()));
        if (schema.key().isEmpty()) {
          old.forEachRemaining(this::keep);
          changed.rows().forEachRemaining(this::keep);
        } else {
          new Merge(schema, folder, memoryBytes, this::keep).run(old, changed);
        }
      } catch (BatchFile.Damaged e) {
        Files.deleteIfExists(file(earlier));
        throw e;
      }
    }

    /** Old rows under the present columns: a new one is NULL, and a changed type is converted. */
    private RowBatch widen(RowBatch old, List<Column> columns) {
      List<String> names = columns.stream().map(Column::name).toList();
      ColumnVector[] vectors = new ColumnVector[schema.columns().size()];
      for (int i = 0; i < vectors.length; i++) {
        Column column = schema.columns().get(i);
        int index = names.indexOf(column.name());
        if (index >= 0 && columns.get(index).type().equals(column.type())) {
          vectors[i] = old.column(index);
          continue;
        }
        vectors[i] = new ColumnVector(column.type());
        for (int row = 0; row < old.size(); row++) {
          if (index < 0 || old.column(index).isNull(row)) {
            vectors[i].addNull();
          } else {
            convert(old.column(index), row, vectors[i]);
          }
        }
      }
      return new RowBatch(vectors);
    }

    // The source holds only values of the new type, so a row whose old value is not one has changed
    // and is about to be replaced.
    private void convert(ColumnVector old, int row, ColumnVector into) {
      try {
        ValueParser.add(into, ValueText.of(old, row));
      } catch (BadValue e) {
        into.addNull();
      }
    }

    private void keep(RowBatch batch) {
      rows.add(Change.UPSERT, batch);
      sink.accept(batch);
    }

    @Override
    public void close() {
      rows.close();
      if (changes != null) {
        changes.close();
      }
      try {
        Files.deleteIfExists(draft);
      } catch (IOException e) {
        throw BatchFile.failure(draft, e);
      }
    }
  }
}
