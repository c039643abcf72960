package dev.rowferry.store.folder;

import static dev.rowferry.testing.FlakyLink.Direction.FROM_SERVER;
import static dev.rowferry.testing.FlakyLink.Direction.TO_SERVER;
import static dev.rowferry.testing.FlakyLink.Outage.BRIEF;
import static dev.rowferry.testing.FlakyLink.Outage.LASTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.job.JobParser;
import dev.rowferry.testing.FlakyLink;
import dev.rowferry.testing.TestBucket;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the object stores must do besides, when the network or the server fails. */
abstract class ObjectFolderContract extends FolderContract {
  private static final byte[] CONTENT = noise(1 << 20);

  @TempDir Path home;
  TestBucket bucket;

  abstract TestBucket.Store store();

  @Override
  Folder emptyFolder() {
    bucket = TestBucket.create(store());
    return open(bucket.connection());
  }

  Folder open(String connection) {
    String job = "source: a\ntargets: b\nconnections: {b: {" + connection + "}}";
    return Folders.open(Home.at(home).connections(JobParser.parse(job, "job.yaml")).folder("b"));
  }

  @Test
  void ridesOutABriefBreakInEitherDirection() throws IOException {
    try (FlakyLink link = new FlakyLink(bucket.endpoint());
        Folder far = open(bucket.throughPort(link.port()).connection())) {
      link.breakAfter(300_000, TO_SERVER, BRIEF);
      far.replace("part", CONTENT);
      assertThat(link.broke()).isTrue();

      link.breakAfter(300_000, FROM_SERVER, BRIEF);
      assertThat(Arrays.equals(far.read("part", 2 << 20).orElseThrow(), CONTENT)).isTrue();
      assertThat(link.broke()).isTrue();

      link.breakAfter(300_000, FROM_SERVER, BRIEF);
      try (InputStream in = far.open("part").orElseThrow()) {
        assertThat(Arrays.equals(in.readAllBytes(), CONTENT)).isTrue();
      }
      assertThat(link.broke()).isTrue();
    }
  }

  @Test
  void aStoreThatGoesAwayIsAPassingFaultAndNeverAShortFile() throws IOException {
    folder.replace("whole", CONTENT);
    try (FlakyLink link = new FlakyLink(bucket.endpoint());
        Folder far = open(bucket.throughPort(link.port()).connection())) {
      link.breakAfter(300_000, TO_SERVER, LASTING);
      assertThatThrownBy(() -> far.replace("cut", CONTENT)).isInstanceOf(PassingFault.class);
      assertThat(paths("")).containsExactly("whole");

      link.mend();
      link.breakAfter(300_000, FROM_SERVER, LASTING);
      assertThatThrownBy(() -> far.read("whole", 2 << 20)).isInstanceOf(PassingFault.class);
    }
  }

  @Test
  void refusesAStoreThatIgnoresCreateOnly() throws IOException {
    HttpServer careless =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    careless.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          exchange.getResponseHeaders().add("x-ms-request-server-encrypted", "true");
          exchange.sendResponseHeaders(exchange.getRequestMethod().equals("PUT") ? 201 : 202, -1);
          exchange.close();
        });
    careless.start();
    try (Folder far = open(bucket.throughPort(careless.getAddress().getPort()).connection())) {
      assertThatThrownBy(() -> far.create("log/1", bytes("x")))
          .hasMessageContaining("overwrites files that it is told only to create");
    } finally {
      careless.stop(0);
    }
  }

  @Test
  void namesAMissingBucketAndDoesNotTakeItForAnEmptyOne() {
    try (Folder none = open(new TestBucket(store(), bucket.endpoint(), "absent").connection())) {
      assertThatThrownBy(() -> none.read("a", 1)).hasMessageContaining("no such bucket");
      assertThatThrownBy(() -> none.list("")).hasMessageContaining("no such bucket");
    }
  }

  @Test
  void namesWrongCredentialsWithoutShowingThem() {
    String wrong = bucket.connection().replaceAll("ferry-secret|ZmVycnktc2VjcmV0", "d3Jvbmcx");
    try (Folder denied = open(wrong)) {
      assertThatThrownBy(() -> denied.read("a", 1))
          .isNotInstanceOf(PassingFault.class)
          .hasMessageContaining("access denied")
          .hasMessageNotContaining("d3Jvbmcx");
    }
  }
}
