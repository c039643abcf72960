package dev.rowferry.cli;

import dev.rowferry.agent.shape.expr.Formula;
import dev.rowferry.agent.shape.expr.Scope;
import dev.rowferry.agent.shape.mask.MaskSecret;
import dev.rowferry.proto.job.Expression;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.Writer;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Loads the classes that runs need, so that the launcher can have Java archive them. */
public final class Rehearsal {
  private static final List<String> TLS_PACKAGES =
      List.of(
          "java.base/javax/net",
          "java.base/sun/security/ssl",
          "java.base/sun/security/util",
          "java.base/sun/security/rsa",
          "java.base/com/sun/crypto/provider",
          "jdk.crypto.ec/sun/security/ec");

  private Rehearsal() {}

  public static void main(String[] arguments) throws IOException {
    Logging.silenceDrivers();
    // The user's own command is waiting, and can do without an archive.
    CompletableFuture.delayedExecutor(1, TimeUnit.MINUTES)
        .execute(() -> Runtime.getRuntime().halt(1));
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    Invocation invocation =
        new Invocation(
            Map.of(),
            Path.of("").toAbsolutePath(),
            new BufferedReader(Reader.nullReader()),
            nowhere,
            nowhere,
            Invocation.Display.PLAIN);
    for (String line : List.of("--help", "run --help", "sync --json", "demo")) {
      Main.run(List.of(line.split(" ", -1)), invocation);
    }
    Formula.condition(
        Expression.of("mask_email(x) <> '' AND length(x) > 1"),
        new Scope(List.of(new Column("x", LogicalType.TEXT)), () -> new MaskSecret("rehearsal")),
        "a rehearsal");
    // No server is at hand to exercise the drivers, so they and TLS are loaded whole.
    ClassLoader loader = ClassLoader.getSystemClassLoader();
    for (URL driver : Collections.list(loader.getResources("META-INF/services/java.sql.Driver"))) {
      JarFile jar = ((JarURLConnection) driver.openConnection()).getJarFile();
      // Java does not archive the classes of a signed jar.
      if (jar.stream().noneMatch(entry -> entry.getName().endsWith(".SF"))) {
        jar.stream().map(JarEntry::getName).forEach(name -> load(name, loader));
      }
    }
    FileSystem modules = FileSystems.getFileSystem(URI.create("jrt:/"));
    for (String folder : TLS_PACKAGES) {
      Path path = modules.getPath("/modules", folder);
      if (Files.isDirectory(path)) {
        try (Stream<Path> files = Files.walk(path)) {
          files
              .map(file -> file.subpath(2, file.getNameCount()).toString())
              .forEach(name -> load(name, loader));
        }
      }
    }
    System.exit(0);
  }

  private static void load(String entry, ClassLoader loader) {
    if (!entry.endsWith(".class")) {
      return;
    }
    try {
      Class.forName(entry.substring(0, entry.lastIndexOf('.')).replace('/', '.'), false, loader);
    } catch (ClassNotFoundException | LinkageError e) {
      // It needs an optional library that Rowferry does not ship, so no run loads it either.
    }
  }
}
