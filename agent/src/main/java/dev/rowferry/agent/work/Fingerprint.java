package dev.rowferry.agent.work;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.rowferry.store.row.TableName;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

/** A short name for a list of texts, the same in every release: targets and homes store them. */
public final class Fingerprint {
  private Fingerprint() {}

  /** 32 hex digits. */
  public static String of(List<String> texts) {
    HashStream128 hash = Hashing.xxh3_128().hashStream();
    texts.forEach(hash::putString);
    return HexFormat.of().formatHex(hash.get().toByteArray());
  }

  public static String of(String... texts) {
    return of(List.of(texts));
  }

  public static String of(TableName table) {
    return of(Objects.toString(table.schema(), ""), table.name());
  }
}
