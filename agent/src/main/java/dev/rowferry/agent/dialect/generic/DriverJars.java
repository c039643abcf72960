package dev.rowferry.agent.dialect.generic;

import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.failure.InvalidInput;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads JDBC drivers from users' jars, apart from Rowferry's own libraries. */
final class DriverJars {
  // Once each, because an embedded database keeps its locks and caches in its classes.
  private static final Map<Path, ClassLoader> LOADERS = new ConcurrentHashMap<>();

  private DriverJars() {}

  static Driver driver(DatabaseSpec spec) {
    Path jar = spec.driverJar();
    if (jar == null) {
      throw new InvalidInput(
          "Rowferry has no driver of its own for the connection `" + spec.name() + "`",
          "Set its `driver_jar` to the JDBC driver's jar, or start its URL with mysql://,"
              + " mariadb://, postgresql://, sqlserver:// or sqlite:");
    }
    if (!Files.exists(jar)) {
      throw new InvalidInput(
          "The `driver_jar` of `" + spec.name() + "`, " + jar + ", is not there",
          "Give the path of a jar, or of a folder of jars");
    }
    ClassLoader loader =
        LOADERS.computeIfAbsent(jar.toAbsolutePath().normalize(), DriverJars::open);
    try {
      for (Driver driver : candidates(spec.driverClass(), loader)) {
        if (driver.acceptsURL(spec.url())) {
          return driver;
        }
      }
    } catch (ReflectiveOperationException
        | SQLException
        | LinkageError
        | ServiceConfigurationError e) {
      throw new InvalidInput(
          "The driver in " + jar + " cannot be loaded",
          "If it needs other jars, put them all in a folder and name that",
          e.toString(),
          e);
    }
    throw new InvalidInput(
        "No driver in " + jar + " takes the URL of `" + spec.name() + "`",
        "Check the URL, which starts with jdbc:, and set `driver` to the driver's class");
  }

  /** The named class, then those that the jar lists: the name may be one that it has given up. */
  private static List<Driver> candidates(@Nullable String name, ClassLoader loader)
      throws ReflectiveOperationException {
    List<Driver> drivers = new ArrayList<>();
    if (name != null && loader.getResource(name.replace('.', '/') + ".class") != null) {
      Class<?> named = loader.loadClass(name);
      if (Driver.class.isAssignableFrom(named)) {
        drivers.add(named.asSubclass(Driver.class).getConstructor().newInstance());
      }
    }
    ServiceLoader.load(Driver.class, loader).forEach(drivers::add);
    return drivers;
  }

  private static ClassLoader open(Path path) {
    try (Stream<Path> files = Files.walk(path, 1, FileVisitOption.FOLLOW_LINKS)) {
      List<URL> jars = new ArrayList<>();
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        jars.add(file.toUri().toURL());
      }
      return new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    } catch (IOException e) {
      throw new InvalidInput("Cannot read " + path, "Check its permissions", e.toString(), e);
    }
  }
}
