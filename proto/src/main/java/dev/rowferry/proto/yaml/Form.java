package dev.rowferry.proto.yaml;

import dev.rowferry.proto.Names;
import java.util.List;
import java.util.stream.Stream;

/** What a key may hold. The tables of keys are written in these terms, as a schema would be. */
public sealed interface Form {
  static Key key(String name, Form form, String meaning) {
    return new Key(name, form, meaning);
  }

  enum Scalar implements Form {
    TEXT,
    FLAG,
    COUNT,
    DURATION,
    AMOUNT
  }

  record Choice(List<String> words) implements Form {
    public static Choice of(Enum<?>[] constants) {
      return new Choice(Stream.of(constants).map(Names::of).toList());
    }
  }

  /** A list, or one value in its place. */
  record ListOf(Form item) implements Form {}

  /** A map whose keys the user chooses. */
  record MapOf(Form value) implements Form {}

  record Either(Form first, Form second) implements Form {}

  /** A map with fixed keys. */
  record Section(List<Key> keys) implements Form {
    public static Section of(Key... keys) {
      return new Section(List.of(keys));
    }

    public Section plus(Section other) {
      return new Section(Stream.concat(keys.stream(), other.keys.stream()).toList());
    }

    public List<String> names() {
      return keys.stream().map(Key::name).toList();
    }
  }

  record Key(String name, Form form, String meaning) {}
}
