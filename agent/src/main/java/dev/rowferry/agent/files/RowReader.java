package dev.rowferry.agent.files;

import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.RowBatch;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** The rows of a data file. */
interface RowReader {
  /** Reads as much of the file as it takes to know its columns. */
  static RowReader open(DataFile file, SourceTable table) throws IOException {
    return switch (FileFormat.of(file.path())) {
      case CSV, TSV ->
          new CsvReader(
              file,
              table.csv(),
              table.key().isEmpty() ? CsvReader.EmptyRows.KEEP : CsvReader.EmptyRows.SKIP);
      case JSON_LINES -> new JsonLinesReader(file);
      case PARQUET -> new ParquetRowReader(file);
    };
  }

  List<Column> columns();

  /** Gives every row, in the file's order, or throws. */
  void scan(Consumer<RowBatch> sink) throws IOException;
}
