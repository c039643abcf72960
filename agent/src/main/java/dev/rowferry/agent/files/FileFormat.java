package dev.rowferry.agent.files;

import dev.rowferry.proto.failure.InvalidInput;
import java.util.Locale;

/** The kinds of data file, told apart by the ends of their names. */
enum FileFormat {
  CSV,
  TSV,
  JSON_LINES,
  PARQUET;

  static FileFormat of(String path) {
    return switch (path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
      case "csv", "txt" -> CSV;
      case "tsv" -> TSV;
      case "jsonl", "ndjson" -> JSON_LINES;
      case "parquet" -> PARQUET;
      default ->
          throw new InvalidInput(
              "Cannot tell the format of " + path + " from its name",
              "End the name with .csv, .tsv, .txt, .jsonl, .ndjson or .parquet");
    };
  }

  boolean isDelimited() {
    return this == CSV || this == TSV;
  }
}
