package dev.rowferry.agent.shape.document;

import dev.rowferry.agent.shape.ColumnNames;
import dev.rowferry.agent.shape.RowStream;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.job.Document;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns each row of a table into a row for each part of its document that the path selects. */
public final class Unfolding {
  private static final String INDEX = "_index";
  private static final String WHOLE_ITEM = "value";

  /** How many rows a document can give. */
  enum Rows {
    ONE,
    SEVERAL
  }

  private final TableSchema input;
  private final Document document;
  private final Field root;
  private final Rows rowsPerDocument;
  private final TableSchema output;
  private final List<Column> columns = new ArrayList<>();
  private final Map<Field, Integer> columnOf = new HashMap<>();
  private final int[] carried;
  private final int indexColumn;
  private final int keptColumn;
  private final boolean keyedByField;
  private final String savedFields;

  Unfolding(
      TableSchema input,
      Document document,
      Field root,
      Rows rowsPerDocument,
      List<String> typedKey,
      String savedFields) {
    this.savedFields = savedFields;
    this.input = input;
    this.document = document;
    this.root = root;
    this.rowsPerDocument = rowsPerDocument;
    DocumentColumn source = new DocumentColumn(input, document);
    carried = IntStream.range(0, input.columns().size()).filter(i -> i != source.index()).toArray();
    Arrays.stream(carried).mapToObj(input.columns()::get).forEach(columns::add);
    List<String> key =
        new ArrayList<>(input.key().contains(source.column().name()) ? List.of() : input.key());
    boolean numbered =
        typedKey.isEmpty()
            ? rowsPerDocument == Rows.SEVERAL && !key.isEmpty()
            : typedKey.contains(INDEX);
    indexColumn = numbered ? add(new Column(INDEX, LogicalType.INT32).notNull()) : -1;
    if (numbered) {
      key.add(INDEX);
    }
    List<String> taken =
        Stream.concat(names().stream(), Stream.ofNullable(document.keepAs())).toList();
    addFields(root, "", taken, source.column().name());
    keptColumn = document.keepAs() == null ? -1 : add(source.column().named(document.keepAs()));
    if (columns.isEmpty()) {
      throw new Failure(
          source + " has no documents yet, so its fields are not known",
          "Run the job once it has one, or add `keep_as`");
    }
    if (!typedKey.isEmpty()) {
      key =
          typedKey.stream()
              .map(name -> names().get(ColumnNames.require(name, names(), "key", input.name())))
              .toList();
    }
    keyedByField = key.stream().map(names()::indexOf).anyMatch(columnOf::containsValue);
    key.stream().map(names()::indexOf).forEach(i -> columns.set(i, columns.get(i).notNull()));
    List<String> kept = names().subList(0, carried.length);
    output =
        new TableSchema(
            input.name(),
            input.engine(),
            columns,
            key,
            input.indexes().stream()
                .filter(index -> kept.containsAll(index.columns()))
                .map(
                    index ->
                        new Index(index.columns(), index.unique() && rowsPerDocument == Rows.ONE))
                .toList(),
            input.references().stream()
                .filter(reference -> kept.containsAll(reference.columns()))
                .toList());
  }

  private List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  private int add(Column column) {
    if (names().contains(column.name())) {
      throw new InvalidInput(
          "The documents of " + input.name() + " would give it two columns named " + column.name(),
          "Rename the other column in a `query`, or choose another `path` or `keep_as`");
    }
    columns.add(column);
    return columns.size() - 1;
  }

  private void addFields(Field field, String path, List<String> taken, String prefix) {
    if (field.isColumn()) {
      String name = path.isEmpty() ? WHOLE_ITEM : path;
      columnOf.put(
          field,
          add(
              new Column(
                  taken.stream().anyMatch(name::equalsIgnoreCase) ? prefix + "_" + name : name,
                  field.type())));
    }
    field
        .children()
        .forEach(
            (name, child) ->
                addFields(
                    child,
                    (path.isEmpty() ? "" : path + "_")
                        + (name.isEmpty() ? "_" : name.replace(':', '_')),
                    taken,
                    prefix));
  }

  /** What the next survey starts from. */
  public String savedFields() {
    return savedFields;
  }

  public TableSchema output() {
    return output;
  }

  /** Takes the table's rows, and hands on the output's in batches of the usual size. */
  public RowStream open(Consumer<RowBatch> sink) {
    return new Unfolder(new BatchBuilder(output.types(), sink));
  }

  private final class Unfolder implements RowStream {
    private final DocumentColumn source = new DocumentColumn(input, document);
    private final String[] values = new String[columns.size()];
    private final BatchBuilder out;
    private long rowsSeen;

    Unfolder(BatchBuilder out) {
      this.out = out;
    }

    @Override
    public void accept(RowBatch rows) {
      for (int row = 0; row < rows.size(); row++) {
        rowsSeen++;
        Items items;
        try {
          items = source.items(rows, row);
        } catch (BadValue e) {
          throw source.failure(rows, row, rowsSeen, e);
        }
        if (items == null || !items.matched()) {
          // The row's other columns are not lost for want of a document, unless it then has no key.
          if (!keyedByField && carried.length > 0) {
            add(rows, row, 0, null);
          }
          continue;
        }
        if (items.several() && rowsPerDocument == Rows.ONE) {
          throw changed();
        }
        for (int i = 0; i < items.trees().size(); i++) {
          add(rows, row, i, items.trees().get(i));
        }
      }
    }

    private void add(RowBatch rows, int row, int index, @Nullable Object tree) {
      Arrays.fill(values, null);
      gather(root, tree);
      for (int i = 0; i < values.length; i++) {
        if (i < carried.length || i == keptColumn) {
          out.column(i).addFrom(rows.column(i == keptColumn ? source.index() : carried[i]), row);
        } else if (i == indexColumn) {
          out.column(i).addLong(index);
        } else {
          try {
            Values.add(out.column(i), values[i]);
          } catch (BadValue e) {
            throw changed();
          }
        }
      }
      out.endRow();
    }

    private void gather(@Nullable Field field, @Nullable Object value) {
      if (value == null) {
        return;
      } else if (field == null) {
        throw changed();
      }
      boolean spelled = source.typing() == Field.Typing.SPELLED;
      if (field.holds() == Field.Holds.ARRAYS) {
        // In XML, an element that repeats elsewhere is an array of one here.
        set(field, JsonTrees.write(spelled && !(value instanceof List) ? List.of(value) : value));
      } else if (value instanceof Map<?, ?> object) {
        object.forEach(
            (name, child) ->
                gather(
                    spelled && name.equals(XmlDocuments.OWN_TEXT)
                        ? field
                        : field.children().get(name.toString()),
                    child));
      } else if (fits(
          spelled && value instanceof String text ? Field.spelled(text) : value, field.type())) {
        set(field, value instanceof BigDecimal number ? number.toPlainString() : value.toString());
      } else {
        throw changed();
      }
    }

    private static boolean fits(Object value, LogicalType type) {
      return type.isText()
          ? !(value instanceof List)
          : type.kind() == Kind.BOOLEAN ? value instanceof Boolean : value instanceof BigDecimal;
    }

    private void set(Field field, String text) {
      Integer column = columnOf.get(field);
      if (column == null) {
        throw changed();
      }
      values[column] = text;
    }

    private PassingFault changed() {
      return new PassingFault(
          "The fields in " + source + " changed while it was read",
          "Run the job again",
          null,
          null);
    }

    @Override
    public void finish() {
      out.flush();
    }
  }
}
