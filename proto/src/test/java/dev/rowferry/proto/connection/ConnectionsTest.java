package dev.rowferry.proto.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.Home;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.JobParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectionsTest {
  @TempDir Path folder;

  private Home home(String yaml) throws IOException {
    Files.writeString(folder.resolve("connections.yaml"), yaml);
    return Home.of(Map.of("ROWFERRY_HOME", folder.toString(), "PW", "a$1\\${X}"));
  }

  @Test
  void expandsVariablesOnlyForConnectionsThatAreUsed() throws IOException {
    Connections connections =
        home("""
        connections:
          shop:
            url: mysql://db1/sakila
            password: ${PW}$${PW}
          other:
            url: ${UNSET}
        """)
            .connections();
    assertThat(connections.database("shop").password()).isEqualTo("a$1\\${X}${PW}");
    assertThat(connections.get("shop")).hasToString("shop (mysql://db1/sakila)");
    assertThatThrownBy(() -> connections.get("other"))
        .hasMessageContaining("line 6")
        .hasMessageContaining("UNSET");
    assertThatThrownBy(() -> connections.get("shpo")).hasMessageContaining("The nearest is `shop`");
    assertThatThrownBy(() -> connections.writable("shop")).hasMessageContaining("write: true");
  }

  @Test
  void namesQuotesInAPropertiesFileAsTheCause() throws IOException {
    Files.writeString(folder.resolve("s.properties"), "url=\"jdbc:sqlite:a.db\"\n");
    Path file =
        Files.writeString(
            folder.resolve("j.yaml"),
            "connections: {a: {properties: s.properties}}\nsource: a\ntargets: b");
    assertThatThrownBy(() -> home("").connections(JobParser.parse(file)).get("a"))
        .hasMessageContaining("s.properties has quotes around its `url`");
  }

  @Test
  void pathsStartAtTheFileThatNamesThem() throws IOException {
    Path jobs = Files.createDirectories(folder.resolve("jobs/db"));
    Files.writeString(
        jobs.resolve("s.properties"),
        "\uFEFFdriver=com.mysql.jdbc.Driver \r\nurl=jdbc:sqlite:a.db\r\nuser=u\r\npassword=\r\nbatchCount=50\r\n");
    Path file =
        Files.writeString(
            folder.resolve("jobs/j.yaml"),
            "connections: {a: {properties: db/s.properties}, b: 'file:out'}\nsource: a\ntargets: b");
    Connections connections = home("").connections(JobParser.parse(file));
    assertThat(connections.get("a"))
        .isEqualTo(
            new DatabaseSpec(
                "a",
                "jdbc:sqlite:a.db",
                "u",
                "",
                "com.mysql.jdbc.Driver",
                null,
                null,
                50,
                jobs,
                Grants.WRITABLE));
    assertThat(connections.folder("b").path()).isEqualTo(folder.resolve("jobs/out"));
  }

  @Test
  void readsFoldersAndTheirKeys() throws IOException {
    Connections connections =
        home("""
        connections:
          p: {url: "s3://bucket/a/b/", recipients: fleet, publishers: {sales: [K1, K2]}}
          wrong: {url: "s3://bucket", sas: x}
          hook: https://chat.example/services/SECRET
        """)
            .connections();
    FolderSpec spec = connections.folder("p");
    assertThat(List.of(spec.bucket(), spec.prefix())).containsExactly("bucket", "a/b");
    assertThat(spec.recipients().forFeed("any")).containsExactly("fleet");
    assertThat(spec.publishers().forFeed("sales")).containsExactly("K1", "K2");
    assertThat(spec.publishers().forFeed("other")).isEmpty();
    assertThat(connections.webhook("hook").address()).isEqualTo("https://chat.example");
    assertThatThrownBy(() -> connections.get("wrong"))
        .hasMessageContaining("`sas` does not apply to an S3 folder");
  }

  @Test
  void syntaxErrorsDoNotQuotePasswords() throws IOException {
    for (String password :
        List.of("*hunter2", "!hunter2", "&hunter2", "x, hunter2", "\"hunter2", "@hunter2")) {
      Home home = home("connections:\n  a: {url: 'mysql://h/d', password: " + password + " }\n");
      assertThatThrownBy(() -> home.connections().get("a"))
          .isInstanceOf(InvalidInput.class)
          .hasMessageNotContaining("hunter2");
    }
  }

  @Test
  void theHomeIsPrivateEvenIfItWasMadeByHand() throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    Path state = Home.at(folder).folder("state");
    assertThat(List.of(Files.getPosixFilePermissions(folder), Files.getPosixFilePermissions(state)))
        .containsOnly(PosixFilePermissions.fromString("rwx------"));
  }

  @Property(tries = 2000, seed = "1")
  void anAddressHoldsNoPassword(@ForAll("urls") String url, @ForAll("symbols") String symbols) {
    assertThat(Addresses.redact(url.replace("PW", "QQ" + symbols + "QQ"))).doesNotContain("QQ");
  }

  @Provide
  Arbitrary<String> urls() {
    return Arbitraries.of(
        "mysql://u:PW@h:1/d",
        "jdbc:mysql://h/d?user=u&password=PW",
        "jdbc:sqlserver://h;password={PW};databaseName=d",
        "jdbc:oracle:thin:u/PW@h:1:d",
        "jdbc:teradata://h/USER=u,PASSWORD=PW",
        "jdbc:db2://h:1/d:password=PW;",
        "jdbc:mysql://(host=h,password=PW)/d");
  }

  @Provide
  Arbitrary<String> symbols() {
    return Arbitraries.strings().withChars("@:/?;=#,(&a1").ofMaxLength(4);
  }
}
