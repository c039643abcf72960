package dev.rowferry.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.utility.DockerImageName;

/** Servers in Docker, where it runs. Testcontainers removes them when the JVM ends. */
final class Containers {
  private static final String PASSWORD = "Ferry-secret-1";
  private static final String MYSQL_OPTIONS =
      "--log-bin=binlog --binlog-format=ROW --server-id=1 --local-infile=ON"
          + " --max-connections=1000 --max-allowed-packet=64M --innodb-flush-log-at-trx-commit=0";

  private Containers() {}

  static Optional<Server> start(Engine engine) {
    return dockerRuns() ? Optional.of(Images.start(engine)) : Optional.empty();
  }

  /** The store's URL. */
  static Optional<String> start(TestBucket.Store store) {
    return dockerRuns() ? Optional.of(Images.start(store)) : Optional.empty();
  }

  /**
   * Testcontainers takes seconds to give up, so it is asked only where there is a sign of Docker.
   */
  private static boolean dockerRuns() {
    Path home = Path.of(System.getProperty("user.home"));
    boolean sign =
        System.getenv("DOCKER_HOST") != null
            || Files.exists(Path.of("/var/run/docker.sock"))
            || Files.exists(home.resolve(".docker/run/docker.sock"))
            || Files.exists(home.resolve(".testcontainers.properties"));
    return sign && DockerClientFactory.instance().isDockerAvailable();
  }

  private static final class Images {
    static Server start(Engine engine) {
      GenericContainer<?> container = container(engine);
      int port = Server.defaultPort(engine);
      container.withExposedPorts(port).withStartupTimeout(Duration.ofMinutes(5)).start();
      String host = container.getHost();
      int mapped = container.getMappedPort(port);
      return switch (engine) {
        case POSTGRESQL ->
            new Server(engine, host, mapped, "postgres", "postgres", PASSWORD, List.of());
        case SQLSERVER ->
            new Server(engine, host, mapped, "master", "sa", PASSWORD, List.of("encrypt=false"));
        default -> new Server(engine, host, mapped, "", "root", PASSWORD, List.of());
      };
    }

    static String start(TestBucket.Store store) {
      GenericContainer<?> container =
          switch (store) {
            case MINIO ->
                image("minio/minio:RELEASE.2025-01-20T14-49-07Z")
                    .withEnv("MINIO_ROOT_USER", TestBucket.ACCOUNT)
                    .withEnv("MINIO_ROOT_PASSWORD", TestBucket.SECRET)
                    .withEnv("MINIO_UPDATE", "off")
                    .withCommand("server /data")
                    .waitingFor(Wait.forHttp("/minio/health/cluster"));
            case AZURITE ->
                image("mcr.microsoft.com/azure-storage/azurite")
                    .withEnv("AZURITE_ACCOUNTS", TestBucket.ACCOUNT + ":" + TestBucket.AZURE_KEY)
                    .withCommand(
                        "azurite-blob --blobHost 0.0.0.0 --blobPort 9000 --disableTelemetry"
                            + " --skipApiVersionCheck");
          };
      container.withExposedPorts(9000).start();
      // The Azure SDK finds the account in the path only when the host is an address.
      String host = container.getHost().replace("localhost", "127.0.0.1");
      return "http://" + host + ":" + container.getMappedPort(9000);
    }

    private static GenericContainer<?> container(Engine engine) {
      return switch (engine) {
        case MYSQL, MARIADB ->
            image(engine == Engine.MYSQL ? "mysql:8.4" : "mariadb:10.11")
                .withEnv("MYSQL_ROOT_PASSWORD", PASSWORD)
                .withCommand(MYSQL_OPTIONS)
                .waitingFor(Wait.forLogMessage(".*port: 3306 .*", 1));
        case POSTGRESQL ->
            image("postgres:17")
                .withEnv("POSTGRES_PASSWORD", PASSWORD)
                .withCommand(
                    "postgres -c wal_level=logical -c max_connections=500 -c fsync=off"
                        + " -c max_replication_slots=100 -c max_prepared_transactions=10")
                .waitingFor(Wait.forLogMessage(".*ready to accept connections.*", 2));
        case SQLSERVER ->
            image("mcr.microsoft.com/mssql/server:2022-latest")
                .withEnv("ACCEPT_EULA", "Y")
                .withEnv("MSSQL_SA_PASSWORD", PASSWORD)
                .withEnv("MSSQL_AGENT_ENABLED", "true")
                .waitingFor(Wait.forLogMessage(".*Recovery is complete.*", 1));
        case SQLITE -> throw new IllegalArgumentException("SQLite has no server");
      };
    }

    private static GenericContainer<?> image(String name) {
      return new GenericContainer<>(DockerImageName.parse(name));
    }
  }
}
