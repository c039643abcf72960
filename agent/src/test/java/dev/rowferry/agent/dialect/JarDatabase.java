package dev.rowferry.agent.dialect;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** Embedded databases that Rowferry knows nothing of. */
enum JarDatabase {
  H2("org.h2.Driver"),
  DERBY(
      "org.apache.derby.iapi.jdbc.AutoloadedDriver", "org.apache.derby.shared.api.DerbyModuleAPI");

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> classes;

  JarDatabase(String... classes) {
    this.classes = List.of(classes);
  }

  String url(Path folder) {
    return this == H2
        ? "jdbc:h2:mem:" + folder.getFileName() + ";DB_CLOSE_DELAY=-1"
        : "jdbc:derby:memory:" + folder.getFileName() + ";create=true";
  }

  /** Its one jar, or a folder of its several. */
  Path jars(Path folder) {
    try {
      if (classes.size() == 1) {
        return jarOf(classes.get(0));
      }
      System.setProperty("derby.stream.error.file", folder.resolve("derby.log").toString());
      Path jars = Files.createDirectories(folder.resolve("jars"));
      for (String name : classes) {
        Files.copy(
            jarOf(name),
            jars.resolve(jarOf(name).getFileName()),
            StandardCopyOption.REPLACE_EXISTING);
      }
      return jars;
    } catch (IOException | ClassNotFoundException | URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Path jarOf(String name) throws ClassNotFoundException, URISyntaxException {
    Class<?> type = Class.forName(name, false, JarDatabase.class.getClassLoader());
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
