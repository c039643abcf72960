package dev.rowferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherIT {
  static final Path LAUNCHER = Path.of("../rowferry").toAbsolutePath().normalize();
  private static final String NAME = "rowferry-" + System.getProperty("rowferry.version");

  @TempDir Path folder;

  @Test
  void worksFromAnyFolderThroughLinksAndUnderAnyLocale() throws IOException {
    Path links = Files.createDirectory(folder.resolve("two words"));
    Files.createSymbolicLink(folder.resolve("first"), LAUNCHER);
    List<String> link =
        List.of(Files.createSymbolicLink(links.resolve("second"), Path.of("../first")).toString());
    Cli cli = new Cli(folder).env("LC_ALL", "C");
    assertThat(cli.start(link, "--version").await().succeeds().out())
        .isEqualTo(NAME.replaceFirst("-", " ") + "\n");

    // From a file, since this JVM's own locale may not let it pass such an argument.
    cli.write("script", "exec \"$1\" 'Züri *'");
    cli.start(List.of("sh", "script"), link.get(0)).await().fails(2, "'Züri *'");
  }

  @Test
  void theArchiveRunsTheDemoElsewhereForAnOrdinaryUser() throws IOException {
    Cli cli = new Cli(folder).env("XDG_CACHE_HOME", folder.resolve("cache").toString());
    String archive = Path.of("target", NAME + ".tar.gz").toAbsolutePath().toString();
    cli.start(List.of("tar", "-xzf", archive)).await().succeeds();

    List<String> program = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
      program.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
    }
    program.add(folder.resolve(NAME + "/bin/rowferry").toString());
    assertThat(cli.start(program, "demo").await().succeeds().out()).contains("customers");
  }

  @Test
  void theZipHoldsBothLaunchersSeparateDriversAndTheirLicences() throws IOException {
    try (ZipFile zip = new ZipFile("target/" + NAME + ".zip")) {
      assertThat(zip.stream().map(ZipEntry::getName).map(name -> name.replace(NAME + "/", "")))
          .contains(
              "bin/rowferry", "bin/rowferry.cmd", "share/completion.bash", "share/job.schema.json")
          .anyMatch(name -> name.startsWith("lib/mysql-connector-j-"))
          .noneMatch(name -> name.contains("junit") || name.contains("rowferry-testing"));
      assertThat(zip.getInputStream(zip.getEntry(NAME + "/share/THIRD-PARTY.txt")))
          .asString(java.nio.charset.StandardCharsets.UTF_8)
          .contains("mysql-connector-j", "mssql-jdbc");
    }
  }
}
