package dev.rowferry.agent.connect;

import dev.rowferry.agent.dialect.Access;
import dev.rowferry.proto.connection.DatabaseSpec;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The open databases of a process, which its jobs share. */
public final class Databases implements AutoCloseable {
  private record Key(DatabaseSpec spec, Access access) {}

  private final Map<Key, Slot> slots = new ConcurrentHashMap<>();
  private volatile boolean closed;

  /** A lock of its own, so that a server that does not answer holds up only its own jobs. */
  private static final class Slot {
    private @Nullable Database database;

    synchronized Database get(Key key) {
      if (database == null) {
        database = Database.open(key.spec(), key.access());
      }
      return database;
    }

    synchronized void close() {
      if (database != null) {
        database.close();
      }
    }
  }

  public Database get(DatabaseSpec spec, Access access) {
    Key key = new Key(spec, access);
    Slot slot = slots.computeIfAbsent(key, unused -> new Slot());
    Database database = slot.get(key);
    if (closed) {
      slot.close();
    }
    return database;
  }

  @Override
  public void close() {
    closed = true;
    slots.values().forEach(Slot::close);
  }
}
