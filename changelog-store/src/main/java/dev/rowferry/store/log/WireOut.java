package dev.rowferry.store.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.store.row.Bytes;
import java.time.Instant;
import java.util.Collection;
import java.util.HexFormat;
import java.util.UUID;
import java.util.function.Consumer;

/** Writes what {@link WireIn} reads. */
final class WireOut {
  private final Bytes out = new Bytes(512);

  WireOut flag(boolean value) {
    out.put(value ? 1 : 0);
    return this;
  }

  WireOut u32(int value) {
    out.putInt(value);
    return this;
  }

  WireOut i64(long value) {
    out.putLong(value);
    return this;
  }

  WireOut bytes(byte[] value) {
    out.put(value);
    return this;
  }

  WireOut hex(String value) {
    return bytes(HexFormat.of().parseHex(value));
  }

  WireOut uuid(UUID value) {
    return i64(value.getMostSignificantBits()).i64(value.getLeastSignificantBits());
  }

  WireOut instant(Instant value) {
    return i64(value.toEpochMilli());
  }

  WireOut text(String value) {
    byte[] bytes = value.getBytes(UTF_8);
    return u32(bytes.length).bytes(bytes);
  }

  <T> WireOut list(Collection<T> entries, Consumer<T> entry) {
    u32(entries.size());
    entries.forEach(entry);
    return this;
  }

  byte[] toArray() {
    return out.toArray();
  }
}
