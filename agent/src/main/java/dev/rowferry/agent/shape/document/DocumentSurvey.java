package dev.rowferry.agent.shape.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Document;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the fields of a table's documents, and their types, by looking at every one of them. */
public final class DocumentSurvey implements Consumer<RowBatch> {
  private static final String VERSION = "1";

  private final TableSchema table;
  private final Document document;
  private final DocumentColumn column;
  private final Field root = new Field();
  private boolean several;
  private boolean sawDocument;
  private boolean sawMatch;
  private int fields;
  private long rowsSeen;

  /**
   * Starts from the fields that earlier runs found, so that none goes when its documents do.
   *
   * @param table with the key that it has before its documents are read, if it has one
   * @param saved from {@link Unfolding#savedFields}; it is ignored if it was for another column or
   *     path
   */
  public DocumentSurvey(TableSchema table, Document document, @Nullable String saved) {
    this.table = table;
    this.document = document;
    column = new DocumentColumn(table, document);
    if (saved != null) {
      restore(saved.getBytes(UTF_8));
    }
  }

  private void restore(byte[] text) {
    if (!(JsonTrees.parse(text, 0, text.length) instanceof List<?> saved)
        || saved.size() != 4
        || !VERSION.equals(saved.get(0))) {
      throw new Failure(
          "The fields of " + column + " were recorded in a format other than version " + VERSION,
          "Upgrade Rowferry");
    }
    if (saved.get(1).equals(subject())) {
      sawMatch = true;
      several = (Boolean) saved.get(2);
      root.restore((List<?>) saved.get(3));
    }
  }

  private String subject() {
    return column.column().name() + " " + document.path();
  }

  private String save() {
    return JsonTrees.write(List.of(VERSION, subject(), several, root.save()));
  }

  @Override
  public synchronized void accept(RowBatch rows) {
    for (int row = 0; row < rows.size(); row++) {
      rowsSeen++;
      try {
        see(column.items(rows, row));
      } catch (BadValue e) {
        throw column.failure(rows, row, rowsSeen, e);
      }
    }
  }

  private void see(@Nullable Items items) {
    if (items == null) {
      return;
    }
    sawDocument = true;
    sawMatch |= items.matched();
    several |= items.several();
    for (Object tree : items.trees()) {
      fields += root.see(tree, column.typing());
      if (fields > DocumentLimits.COLUMNS) {
        throw new BadValue("brings the number of fields above " + DocumentLimits.COLUMNS);
      }
    }
  }

  /**
   * What turns the table's rows into rows of the fields seen so far.
   *
   * @param key the job's key, which may name fields; empty to keep the table's own
   */
  public Unfolding unfolding(List<String> key) {
    if (sawDocument && !sawMatch && document.path() != null) {
      throw new InvalidInput(
          "The path " + document.path() + " finds nothing in any document of " + column,
          "Correct the path");
    }
    return new Unfolding(
        table, document, root, several ? Unfolding.Rows.SEVERAL : Unfolding.Rows.ONE, key, save());
  }
}
