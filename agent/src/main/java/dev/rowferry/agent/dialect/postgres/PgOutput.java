package dev.rowferry.agent.dialect.postgres;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.capture.Watch;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.ValueParser;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes keys from the messages of pgoutput's first protocol, which sends whole transactions. */
final class PgOutput {
  /**
   * A watch of a relation.
   *
   * @param columns where each column of the key is in the relation's tuples, or -1
   */
  private record Watched(Watch watch, List<Integer> columns) {}

  private final Map<Integer, List<Watch>> watches;
  private final Map<Integer, List<Watched>> relations = new HashMap<>();
  private final Map<Watch, BatchBuilder> keys = new HashMap<>();
  private final int firstUnseen;
  private final Set<Integer> running;
  private OptionalLong unseen = OptionalLong.empty();

  /**
   * @param watches by the oid of each relation that holds rows of theirs
   * @param snapshot as the server prints it: {@code xmin:xmax:running,running}
   */
  PgOutput(Map<Integer, List<Watch>> watches, String snapshot) {
    this.watches = watches;
    watches.values().forEach(some -> some.forEach(w -> keys.computeIfAbsent(w, Watch::newKeys)));
    // The log has only the low half of a transaction's number.
    List<Integer> numbers =
        Arrays.stream(snapshot.split("[:,]")).map(number -> (int) Long.parseLong(number)).toList();
    firstUnseen = numbers.get(1);
    running = Set.copyOf(numbers.subList(2, numbers.size()));
  }

  void accept(ByteBuffer message) {
    try {
      byte type = message.get();
      switch (type) {
        case 'B' -> begin(message);
        case 'R' -> relation(message);
        case 'I', 'U', 'D' -> change(type, message);
        case 'T' -> truncate(message);
        case 'C', 'O', 'Y', 'M' -> {
          // A commit, an origin, a type and a user's message change no row.
        }
        default -> doubtAll();
      }
    } catch (BufferUnderflowException | IllegalArgumentException e) {
      doubtAll();
    }
  }

  /** Returns where the first transaction commits that the snapshot does not see, if any does. */
  OptionalLong finish() {
    keys.keySet().stream().filter(Watch::wantsKeys).map(keys::get).forEach(BatchBuilder::flush);
    return unseen;
  }

  private void doubtAll() {
    keys.keySet().forEach(w -> w.compareEverything("the log has a message that cannot be read"));
  }

  private void begin(ByteBuffer message) {
    long commit = message.getLong();
    message.getLong();
    int transaction = message.getInt();
    if (unseen.isEmpty() && (transaction - firstUnseen >= 0 || running.contains(transaction))) {
      unseen = OptionalLong.of(commit);
    }
  }

  private void relation(ByteBuffer message) {
    int oid = message.getInt();
    string(message);
    string(message);
    message.get();
    List<String> columns = new ArrayList<>();
    for (int left = message.getShort(); left > 0; left--) {
      boolean identifies = (message.get() & 1) == 1;
      String name = string(message);
      message.getLong();
      // Or an update of this column would not show its old value.
      columns.add(identifies ? name : "");
    }
    relations.put(
        oid,
        watches.getOrDefault(oid, List.of()).stream()
            .map(w -> new Watched(w, w.keyNames().stream().map(columns::indexOf).toList()))
            .toList());
  }

  private static String string(ByteBuffer message) {
    Bytes text = new Bytes(16);
    for (byte next = message.get(); next != 0; next = message.get()) {
      text.put(next);
    }
    return text.toString();
  }

  private void truncate(ByteBuffer message) {
    int count = message.getInt();
    message.get();
    for (; count > 0; count--) {
      watches
          .getOrDefault(message.getInt(), List.of())
          .forEach(w -> w.compareEverything("it was truncated"));
    }
  }

  private void change(byte type, ByteBuffer message) {
    List<Watched> watched = relations.get(message.getInt());
    if (watched == null) {
      throw new IllegalArgumentException("a change came before its relation");
    }
    boolean hasOld = message.get() != 'N';
    List<@Nullable ByteBuffer> first = tuple(message, List.of());
    watched.forEach(one -> add(one, first));
    if (hasOld && type == 'U') {
      message.get();
      List<@Nullable ByteBuffer> second = tuple(message, first);
      watched.forEach(one -> add(one, second));
    }
  }

  /** Each column's text. A large value that an update left alone is only in the old tuple. */
  private static List<@Nullable ByteBuffer> tuple(
      ByteBuffer message, List<@Nullable ByteBuffer> old) {
    List<@Nullable ByteBuffer> values = new ArrayList<>();
    for (int i = 0, width = message.getShort(); i < width; i++) {
      switch (message.get()) {
        case 'n' -> values.add(null);
        case 'u' -> values.add(i < old.size() ? old.get(i) : null);
        case 't' -> {
          int end = Math.max(0, message.getInt()) + message.position();
          values.add(message.duplicate().limit(end));
          message.position(end);
        }
        default -> throw new IllegalArgumentException("a value is not text");
      }
    }
    return values;
  }

  private void add(Watched watched, List<@Nullable ByteBuffer> tuple) {
    Watch watch = watched.watch();
    if (!watch.wantsKeys()) {
      return;
    }
    BatchBuilder batch = requireNonNull(keys.get(watch));
    try {
      for (int i = 0; i < watched.columns().size(); i++) {
        int column = watched.columns().get(i);
        ByteBuffer text = column < 0 || column >= tuple.size() ? null : tuple.get(column);
        if (text == null) {
          batch.column(i).addNull();
        } else {
          int base = text.arrayOffset();
          ValueParser.add(
              batch.column(i), text.array(), base + text.position(), base + text.limit());
        }
      }
      batch.endRow();
    } catch (BadValue e) {
      watch.compareEverything("the log has a key that " + e.reason());
    }
  }
}
