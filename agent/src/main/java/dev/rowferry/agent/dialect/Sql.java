package dev.rowferry.agent.dialect;

import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * A statement whose values are kept apart from its text.
 *
 * @param fragments the text before, between and after the values
 */
public record Sql(List<String> fragments, List<Value> values) {
  /** One value of a vector, to be bound as the type of the column that it is compared with. */
  public record Value(Column column, ColumnVector vector, int row) {}

  public static Sql of(String text) {
    return new Sql(List.of(text), List.of());
  }

  public static Builder builder() {
    return new Builder();
  }

  public Sql between(String before, String after) {
    return builder().add(before).add(this).add(after).build();
  }

  /** The text, with what the function gives for each value's position. */
  public String text(IntFunction<String> marker) {
    StringBuilder text = new StringBuilder(fragments.get(0));
    for (int i = 0; i < values.size(); i++) {
      text.append(marker.apply(i)).append(fragments.get(i + 1));
    }
    return text.toString();
  }

  /** Binds the values to a statement that was prepared from {@link #jdbcText}. */
  public void bind(PreparedStatement statement, TypeMappings types) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      Value value = values.get(i);
      types.bind(statement, i + 1, value.column(), value.vector(), value.row());
    }
  }

  public String jdbcText(TypeMappings types) {
    return text(i -> types.marker(values.get(i).column()));
  }

  public static final class Builder {
    private final List<String> fragments = new ArrayList<>();
    private final List<Value> values = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();

    private Builder() {}

    public Builder add(String more) {
      text.append(more);
      return this;
    }

    public Builder add(Value value) {
      fragments.add(text.toString());
      text.setLength(0);
      values.add(value);
      return this;
    }

    public Builder add(Sql other) {
      for (int i = 0; i < other.values.size(); i++) {
        add(other.fragments.get(i)).add(other.values.get(i));
      }
      return add(other.fragments.get(other.values.size()));
    }

    public Sql build() {
      return new Sql(
          Stream.concat(fragments.stream(), Stream.of(text.toString())).toList(),
          List.copyOf(values));
    }
  }
}
