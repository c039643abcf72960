package dev.rowferry.agent.files;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.RowBatch;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.Type;

/** Reads a Parquet file whose columns are not nested. */
final class ParquetRowReader implements RowReader {
  private static final int TAIL_BYTES = 8;

  /** "PAR1", as a little-endian number. */
  private static final int MAGIC = 0x31524150;

  private final DataFile file;
  private final ParquetMetadata footer;
  private final List<Column> columns = new ArrayList<>();
  private final List<ParquetField> fields = new ArrayList<>();

  ParquetRowReader(DataFile file) {
    this.file = file;
    try {
      footer = footer(file);
      footer.getFileMetaData().getSchema().getFields().forEach(this::addColumn);
    } catch (IOException | RuntimeException e) {
      throw damaged(e);
    }
    if (columns.isEmpty()) {
      throw file.empty();
    }
  }

  @Override
  public List<Column> columns() {
    return List.copyOf(columns);
  }

  @Override
  public void scan(Consumer<RowBatch> sink) {
    BatchBuilder rows = new BatchBuilder(columns.stream().map(Column::type).toList(), sink);
    long number = 0;
    for (BlockMetaData group : footer.getBlocks()) {
      List<ColumnReader> readers = group.getRowCount() == 0 ? List.of() : readers(group);
      for (long row = 0; row < group.getRowCount(); row++) {
        number++;
        for (int i = 0; i < readers.size(); i++) {
          add(readers.get(i), i, rows.column(i), number);
        }
        rows.endRow();
      }
    }
    rows.flush();
  }

  private static ParquetMetadata footer(DataFile file) throws IOException {
    long tailStart = Math.max(0, file.channel().size() - TAIL_BYTES);
    ByteBuffer tail =
        ByteBuffer.wrap(file.from(tailStart).readAllBytes()).order(ByteOrder.LITTLE_ENDIAN);
    if (tail.remaining() < TAIL_BYTES || tail.getInt(Integer.BYTES) != MAGIC) {
      throw new IOException("it does not end as an unencrypted Parquet file does");
    }
    int length = tail.getInt();
    if (length > DataFile.MAX_ROW_BYTES) {
      throw new IOException("its footer is larger than " + DataFile.MAX_ROW_MEGABYTES + " MB");
    }
    return new ParquetMetadataConverter()
        .readParquetMetadata(
            new ByteArrayInputStream(file.from(tailStart - length).readNBytes(length)),
            ParquetMetadataConverter.NO_FILTER);
  }

  private void addColumn(Type type) {
    boolean flat = type.isPrimitive() && !type.isRepetition(Type.Repetition.REPEATED);
    ParquetField field =
        (flat ? ParquetField.of(type.asPrimitiveType()) : Optional.<ParquetField>empty())
            .orElseThrow(
                () ->
                    new Failure(
                        "Cannot read the column %s of %s, which is %s"
                            .formatted(
                                type.getName(),
                                file.path(),
                                flat ? type.getLogicalTypeAnnotation() : "nested"),
                        "Export the column as text or JSON, or leave it out"));
    fields.add(field);
    columns.add(new Column(type.getName(), field.type()));
  }

  private List<ColumnReader> readers(BlockMetaData group) {
    List<ColumnDescriptor> descriptors = footer.getFileMetaData().getSchema().getColumns();
    List<ColumnReader> readers = new ArrayList<>();
    try {
      for (int i = 0; i < descriptors.size(); i++) {
        if (group.getColumns().get(i).getValueCount() != group.getRowCount()) {
          throw new IOException("a column has more or fewer values than there are rows");
        }
        ParquetPages pages = new ParquetPages(file, group.getColumns().get(i));
        readers.add(
            new ColumnReaderImpl(descriptors.get(i), pages, new PrimitiveConverter() {}, null));
      }
    } catch (IOException | RuntimeException e) {
      throw damaged(e);
    }
    return readers;
  }

  private void add(ColumnReader reader, int column, ColumnVector vector, long number) {
    try {
      if (reader.getCurrentDefinitionLevel() < reader.getDescriptor().getMaxDefinitionLevel()) {
        vector.addNull();
      } else {
        fields.get(column).decoder().accept(reader, vector);
      }
      reader.consume();
    } catch (BadValue e) {
      throw new Failure(
          "Row %d of %s has a `%s` that %s"
              .formatted(number, file.path(), columns.get(column).name(), e.reason()),
          "Export the column as text");
    } catch (RuntimeException e) {
      throw damaged(e);
    }
  }

  // The library throws whatever bad bytes lead to.
  private Failure damaged(Exception cause) {
    return cause instanceof Failure failure
        ? failure
        : new Failure(
            file.path() + " is not a whole Parquet file",
            "Check that the export which makes it has finished",
            cause.getMessage(),
            cause);
  }
}
