package dev.rowferry.agent.files;

import dev.rowferry.proto.job.Loss;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Writes Parquet, compressed by Snappy, which every reader has. */
final class ParquetRowWriter implements RowWriter {
  private static final long ROW_GROUP_BYTES = 16 << 20;

  /** The library looks at its memory only every so many rows, and rows may be megabytes each. */
  private static final int ROWS_BETWEEN_CHECKS = 2;

  private static final int LONGEST_IN_STATISTICS = 255;

  private record Row(RowBatch batch, int index) {}

  private final ParquetWriter<Row> writer;

  ParquetRowWriter(OutputStream out, FileLayout layout, Set<Loss> allowed) throws IOException {
    List<ParquetColumn> columns =
        layout.schema().columns().stream().map(c -> ParquetColumn.of(c, allowed)).toList();
    Builder builder =
        new Builder(new Destination(out), new Support(layout, columns))
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withRowGroupSize(ROW_GROUP_BYTES)
            .withMinRowCountForPageSizeCheck(1)
            .withMaxRowCountForPageSizeCheck(ROWS_BETWEEN_CHECKS)
            .withStatisticsEnabled(false);
    // Statistics keep each row group's least and greatest value in memory, whole, until the end.
    for (Column column : layout.schema().columns()) {
      LogicalType type = column.type();
      boolean large = type.size() == LogicalType.UNBOUNDED || type.size() > LONGEST_IN_STATISTICS;
      if (!large || !(type.isText() || type.isBinary())) {
        builder.withStatisticsEnabled(column.name(), true);
      }
    }
    writer = builder.build();
  }

  @Override
  public void write(RowBatch rows) throws IOException {
    for (int row = 0; row < rows.size(); row++) {
      writer.write(new Row(rows, row));
    }
  }

  @Override
  public void finish() throws IOException {
    writer.close();
  }

  private static final class Support extends WriteSupport<Row> {
    private final FileLayout layout;
    private final List<ParquetColumn> columns;

    @SuppressWarnings("NullAway.Init") // The library sets it before the first row.
    private RecordConsumer record;

    Support(FileLayout layout, List<ParquetColumn> columns) {
      this.layout = layout;
      this.columns = columns;
    }

    @Override
    @SuppressWarnings("deprecation") // It is abstract.
    public WriteContext init(Configuration unused) {
      List<Type> fields = columns.stream().<Type>map(ParquetColumn::field).toList();
      return new WriteContext(new MessageType("row", fields), Map.of());
    }

    @Override
    public void prepareForWrite(RecordConsumer consumer) {
      record = consumer;
    }

    @Override
    public void write(Row row) {
      record.startMessage();
      for (int i = 0; i < columns.size(); i++) {
        ParquetColumn column = columns.get(i);
        ColumnVector values = row.batch().column(i);
        if (!column.isNull(values, row.index())) {
          record.startField(column.field().getName(), i);
          try {
            column.encoder().add(values, row.index(), record);
          } catch (BadValue e) {
            throw layout.cannotHold(row.batch(), row.index(), i, e.reason(), column.remedy());
          }
          record.endField(column.field().getName(), i);
        }
      }
      record.endMessage();
    }
  }

  private static final class Builder extends ParquetWriter.Builder<Row, Builder> {
    private final Support support;

    Builder(OutputFile file, Support support) {
      super(file);
      this.support = support;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // It is abstract.
    protected WriteSupport<Row> getWriteSupport(Configuration unused) {
      return support;
    }
  }

  private static final class Destination extends PositionOutputStream implements OutputFile {
    private final OutputStream out;
    private long position;

    Destination(OutputStream out) {
      this.out = out;
    }

    @Override
    public PositionOutputStream create(long blockSize) {
      return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return this;
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
      position++;
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
      out.write(bytes, start, length);
      position += length;
    }
  }
}
