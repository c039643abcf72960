package dev.rowferry.agent.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.agent.apply.WriterId;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.log.Position;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The files in which a folder keeps its writers' positions and claims. */
record FolderLedger(Folder folder, WriterId writer) {
  static final String FOLDER = ".rowferry/";

  private static final String VERSION = "1";
  private static final String FILE = "file.";
  private static final String NOTE = "note.";
  private static final int MAX_BYTES = 8 << 20;

  /** What the last commit left of one table. The counts are those of a whole-table file. */
  record Written(String definition, long rows, long sizeBytes) {}

  /** Where a writer stands, with what it has written by each {@link FilePlan#id}. */
  record Standing(
      @Nullable Position position, Map<String, Written> files, Map<String, String> notes) {}

  /**
   * Who writes a path.
   *
   * @param number the highest that a change file has been given, which is never given again
   * @param content stands for what that file holds
   */
  record Claim(WriterId writer, long number, String content) {}

  Standing standing() {
    return read(positionPath(), FolderLedger::parseStanding)
        .orElse(new Standing(null, Map.of(), Map.of()));
  }

  /** The commit point. */
  void moveTo(Position position, Map<String, Written> files, Map<String, String> notes) {
    Properties stored = new Properties();
    notes.forEach((name, text) -> stored.setProperty(NOTE + name, text));
    stored.setProperty("feed", position.feedId().toString());
    stored.setProperty("sequence", Long.toString(position.sequence()));
    stored.setProperty("manifest", position.manifestHash());
    stored.setProperty("epoch", Long.toString(position.epoch()));
    files.forEach(
        (id, file) ->
            stored.setProperty(
                FILE + id, file.definition() + " " + file.rows() + " " + file.sizeBytes()));
    folder.replace(positionPath(), bytes(stored));
  }

  Optional<Claim> claim(FilePlan file) {
    return read(
        claimPath(file),
        stored ->
            new Claim(
                new WriterId(value(stored, "writer"), value(stored, "description")),
                Long.parseLong(value(stored, "number")),
                value(stored, "content")));
  }

  /** False if another writer has made the first claim since {@code old} was read. */
  boolean replace(FilePlan file, @Nullable Claim old, Claim claim) {
    Properties stored = new Properties();
    stored.setProperty("path", file.pattern());
    stored.setProperty("writer", claim.writer().id());
    stored.setProperty("description", claim.writer().description());
    stored.setProperty("number", Long.toString(claim.number()));
    stored.setProperty("content", claim.content());
    if (old == null) {
      return folder.create(claimPath(file), bytes(stored));
    }
    folder.replace(claimPath(file), bytes(stored));
    return true;
  }

  private static Standing parseStanding(Properties stored) {
    Map<String, Written> files = new HashMap<>();
    Map<String, String> notes = new HashMap<>();
    for (String key : stored.stringPropertyNames()) {
      if (key.startsWith(NOTE)) {
        notes.put(key.substring(NOTE.length()), value(stored, key));
      } else if (key.startsWith(FILE)) {
        String[] words = value(stored, key).split(" ", -1);
        files.put(
            key.substring(FILE.length()),
            new Written(words[0], Long.parseLong(words[1]), Long.parseLong(words[2])));
      }
    }
    return new Standing(
        new Position(
            UUID.fromString(value(stored, "feed")),
            Long.parseLong(value(stored, "sequence")),
            value(stored, "manifest"),
            Long.parseLong(value(stored, "epoch"))),
        files,
        notes);
  }

  private static String value(Properties stored, String key) {
    return Optional.ofNullable(stored.getProperty(key))
        .orElseThrow(() -> new IllegalArgumentException("it has no " + key));
  }

  private <T> Optional<T> read(String path, Function<Properties, T> parser) {
    Optional<byte[]> bytes = folder.read(path, MAX_BYTES);
    if (bytes.isEmpty()) {
      return Optional.empty();
    }
    try {
      Properties stored = new Properties();
      stored.load(new StringReader(new String(bytes.get(), UTF_8)));
      if (!value(stored, "version").equals(VERSION)) {
        throw new Failure(
            "%s in %s has format version %s, and this release reads version %s"
                .formatted(path, folder, value(stored, "version"), VERSION),
            "Use the release that wrote it, or a later one");
      }
      return Optional.of(parser.apply(stored));
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new Failure(
          path + " in " + folder + " is damaged",
          "Remove it, and run the job with --adopt",
          e.getMessage(),
          e);
    }
  }

  private static byte[] bytes(Properties stored) {
    stored.setProperty("version", VERSION);
    StringWriter text = new StringWriter();
    try {
      stored.store(text, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString().getBytes(UTF_8);
  }

  private String positionPath() {
    return FOLDER + writer.id() + ".position";
  }

  private static String claimPath(FilePlan file) {
    return FOLDER + file.id() + ".claim";
  }
}
