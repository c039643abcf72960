package dev.rowferry.store.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.failure.InvalidInput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every back end must do alike. */
abstract class FolderContract {
  Folder folder;

  abstract Folder emptyFolder();

  @BeforeEach
  void open() {
    folder = emptyFolder();
  }

  @AfterEach
  void close() {
    if (folder != null) {
      folder.close();
    }
  }

  static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  static byte[] noise(int count) {
    byte[] bytes = new byte[count];
    new Random(count).nextBytes(bytes);
    return bytes;
  }

  String text(String path) {
    return new String(folder.read(path, 1000).orElseThrow(), UTF_8);
  }

  List<String> paths(String prefix) {
    return folder.list(prefix).stream().map(Folder.Entry::path).toList();
  }

  /** The numbers for which the action, done on several threads, gave true. */
  private static List<Integer> inParallel(int count, IntPredicate action) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      List<Future<Boolean>> results =
          threads.invokeAll(
              IntStream.range(0, count)
                  .<Callable<Boolean>>mapToObj(i -> () -> action.test(i))
                  .toList());
      IntStream.Builder passed = IntStream.builder();
      for (int i = 0; i < count; i++) {
        if (results.get(i).get()) {
          passed.add(i);
        }
      }
      return passed.build().boxed().toList();
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void createNeverOverwritesAndReplaceDoes() {
    assertThat(folder.create("a/b", bytes("first"))).isTrue();
    assertThat(folder.create("a/b", bytes("second"))).isFalse();
    assertThat(text("a/b")).isEqualTo("first");

    folder.replace("a/b", bytes("third"));
    assertThat(text("a/b")).isEqualTo("third");
    assertThat(paths("")).containsExactly("a/b");
  }

  @Test
  void ofRivalCreatesExactlyOneWins() throws Exception {
    List<Integer> winners = inParallel(8, i -> folder.create("log/1", bytes("by " + i)));

    assertThat(winners).hasSize(1);
    assertThat(text("log/1")).isEqualTo("by " + winners.get(0));
  }

  @Test
  void whatIsMissingReadsAsEmptyAndDeletesQuietly() {
    folder.replace("a/gone", bytes("x"));
    folder.delete("a/gone");
    folder.delete("a/gone");

    assertThat(folder.read("a/gone", 10)).isEmpty();
    assertThat(folder.open("a/gone")).isEmpty();
    assertThat(paths("")).isEmpty();
  }

  @Test
  void readsNoMoreThanTheLimit() throws IOException {
    folder.replace("long", bytes("0123456789"));
    folder.replace("empty", new byte[0]);

    assertThat(folder.read("long", 4)).contains(bytes("0123"));
    assertThat(text("empty")).isEmpty();
    try (InputStream in = folder.open("empty").orElseThrow()) {
      assertThat(in).isEmpty();
    }
  }

  @Test
  void listsByAnyPrefixAtAnyDepth() {
    for (String path : List.of("f/data/1-a/1", "f/data/1-b/1", "f/data/2-a/1", "f2/x")) {
      folder.replace(path, bytes("abc"));
    }

    assertThat(paths("f/data/1-")).containsExactly("f/data/1-a/1", "f/data/1-b/1");
    assertThat(paths("f/")).hasSize(3);
    assertThat(paths("f")).hasSize(4);
    assertThat(paths("none/")).isEmpty();
    assertThat(folder.list("f2/").get(0).sizeBytes()).isEqualTo(3);
  }

  @Test
  void listsMoreThanAPage() throws Exception {
    inParallel(
        1_005,
        i -> {
          folder.replace("many/" + i, new byte[1]);
          return true;
        });

    assertThat(paths("many/")).hasSize(1_005).doesNotHaveDuplicates();
  }

  @Test
  void keepsAwkwardNamesAsTheyAre() {
    String path = "a b/50%25 +&=?#'.csv";
    folder.replace(path, bytes("x"));

    assertThat(paths("a b/50%")).containsExactly(path);
    assertThat(text(path)).isEqualTo("x");
  }

  @Test
  void aLargeUploadAppearsWholeOrNotAtAll() throws IOException {
    byte[] content = noise(9 << 20);
    try (Upload abandoned = folder.upload("abandoned")) {
      abandoned.stream().write(content);
    }
    for (boolean first : new boolean[] {true, false}) {
      try (Upload upload = folder.upload("large")) {
        try (OutputStream out = upload.stream()) {
          out.write(content, 0, first ? content.length : content.length - 1);
        }
        assertThat(folder.read("large", 1).isEmpty()).isEqualTo(first);
        assertThat(upload.create()).isEqualTo(first);
      }
    }

    assertThat(paths("")).containsExactly("large");
    try (InputStream in = folder.open("large").orElseThrow()) {
      assertThat(Arrays.equals(in.readAllBytes(), content)).isTrue();
    }
  }

  @Test
  void anUploadReplacesAFileThatCanThenBeReadFromAnywhere() throws IOException {
    folder.replace("file", bytes("old"));
    try (Upload upload = folder.upload("file")) {
      upload.stream().write(bytes("0123456789"));
      upload.replace();
    }

    ByteBuffer tail = ByteBuffer.allocate(3);
    try (SeekableByteChannel file = folder.openSeekable("file").orElseThrow()) {
      file.position(file.size() - 3).read(tail);
    }
    assertThat(tail.array()).isEqualTo(bytes("789"));
  }

  @Test
  void refusesPathsThatLeaveIt() {
    for (String path : List.of("../x", "a/../../x", "/x", "a//b", "a\\b", "a\0b")) {
      assertThatThrownBy(() -> folder.replace(path, bytes("x"))).isInstanceOf(InvalidInput.class);
      assertThatThrownBy(() -> folder.read(path, 1)).isInstanceOf(InvalidInput.class);
      assertThatThrownBy(() -> folder.list(path)).isInstanceOf(InvalidInput.class);
      assertThatThrownBy(() -> folder.delete(path)).isInstanceOf(InvalidInput.class);
    }
  }
}
