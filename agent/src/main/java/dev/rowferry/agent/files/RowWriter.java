package dev.rowferry.agent.files;

import dev.rowferry.proto.job.TargetOptions;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.io.IOException;
import java.io.OutputStream;

/** Writes a data file. The same rows always give the same bytes. */
interface RowWriter {
  static RowWriter open(String path, OutputStream out, TableSchema schema, TargetOptions options)
      throws IOException {
    FileLayout layout = new FileLayout(path, schema);
    return switch (FileFormat.of(path)) {
      case CSV -> new CsvWriter(out, layout, options.csv(), ',');
      case TSV -> new CsvWriter(out, layout, options.csv(), '\t');
      case JSON_LINES -> new JsonLinesWriter(out, layout);
      case PARQUET -> new ParquetRowWriter(out, layout, options.allowLoss());
    };
  }

  /** Writes every value exactly, or throws a failure that names its key and column. */
  void write(RowBatch rows) throws IOException;

  /** Writes what is left. The file is not whole before this returns. */
  void finish() throws IOException;

  /** How many values were given a leading quote so that a spreadsheet does not run them. */
  default long formulas() {
    return 0;
  }
}
