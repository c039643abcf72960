package dev.rowferry.agent.files;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.CsvOptions;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Reads a CSV file as columns of text. An empty cell without quotes is NULL. */
final class CsvReader implements RowReader {
  /**
   * What becomes of a row whose cells are all empty. Spreadsheets leave such rows behind, but in a
   * table without a key they cannot be told from a row of NULLs.
   */
  enum EmptyRows {
    SKIP,
    KEEP
  }

  private static final int ROWS_CHECKED_AHEAD = 100;
  private static final int UNNAMED = -1;
  private static final String TITLE_REMEDY =
      "If a title or notes stand above the header, remove them. Otherwise ";

  private final DataFile file;
  private final CsvOptions options;
  private final EmptyRows emptyRows;
  private final List<Column> columns = new ArrayList<>();
  private final long firstLine;
  private final int[] columnOfCell;
  private int cellsNeeded;

  CsvReader(DataFile file, CsvOptions options, EmptyRows emptyRows) throws IOException {
    this.file = file;
    this.options = options;
    this.emptyRows = emptyRows;
    CsvRecords records = new CsvRecords(file, options);
    do {
      if (!records.next()) {
        throw file.empty();
      }
    } while (records.isBlank());
    firstLine = records.line();
    columnOfCell = new int[records.size()];
    List<String> names = new ArrayList<>();
    for (int cell = 0; cell < records.size(); cell++) {
      String name = options.header() ? records.name(cell) : "column_" + (cell + 1);
      columnOfCell[cell] = name.isEmpty() ? UNNAMED : names.size();
      if (!name.isEmpty()) {
        names.add(name);
        cellsNeeded = cell + 1;
      }
    }
    // A title would otherwise show first as a key or a column that is missing.
    for (int row = 0; row < ROWS_CHECKED_AHEAD && records.next(); row++) {
      if (!records.isBlank()) {
        checkCells(records);
      }
    }
    name(names);
  }

  @Override
  public List<Column> columns() {
    return List.copyOf(columns);
  }

  @Override
  public void scan(Consumer<RowBatch> sink) throws IOException {
    CsvRecords records = new CsvRecords(file, options);
    BatchBuilder rows =
        new BatchBuilder(Collections.nCopies(columns.size(), LogicalType.TEXT), sink);
    while (records.next()) {
      boolean heading = options.header() && records.line() <= firstLine;
      if (heading
          || (records.isBlank() && (emptyRows == EmptyRows.SKIP || records.size() < cellsNeeded))) {
        continue;
      }
      checkCells(records);
      for (int cell = 0; cell < cellsNeeded; cell++) {
        if (columnOfCell[cell] != UNNAMED) {
          records.addTo(cell, rows.column(columnOfCell[cell]));
        }
      }
      rows.endRow();
    }
    rows.flush();
  }

  private void name(List<String> names) {
    if (names.isEmpty() || names.size() > DataFile.MAX_COLUMNS) {
      throw file.malformed(
          firstLine,
          "names " + names.size() + " columns",
          "Give the file from 1 to " + DataFile.MAX_COLUMNS + " columns");
    }
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!seen.add(name)) {
        throw file.malformed(
            firstLine,
            "gives two columns the same name",
            TITLE_REMEDY + "rename one, or set `csv: {header: false}` if the line holds data",
            name);
      }
      columns.add(new Column(name, LogicalType.TEXT));
    }
  }

  private void checkCells(CsvRecords records) {
    if (records.size() < cellsNeeded) {
      throw wrongWidth(
          records, "Add the missing cells, or put quotes around a value that holds a line break");
    }
    if (records.size() == cellsNeeded && columnOfCell[cellsNeeded - 1] == cellsNeeded - 1) {
      return;
    }
    for (int cell = 0; cell < records.size(); cell++) {
      boolean unnamed = cell >= columnOfCell.length || columnOfCell[cell] == UNNAMED;
      if (unnamed && !records.name(cell).isEmpty()) {
        throw cell >= columnOfCell.length
            ? wrongWidth(
                records, TITLE_REMEDY + "put quotes around a value that holds the delimiter")
            : file.malformed(
                records.line(),
                "has a value in cell %d, to which the header on line %d gives no name"
                    .formatted(cell + 1, firstLine),
                TITLE_REMEDY + "name the column");
      }
    }
  }

  private Failure wrongWidth(CsvRecords records, String remedy) {
    return file.malformed(
        records.line(),
        "has %d %s, but %sline %d has %d"
            .formatted(
                records.size(),
                records.size() == 1 ? "cell" : "cells",
                options.header() ? "the header on " : "",
                firstLine,
                columnOfCell.length),
        remedy);
  }
}
