package dev.rowferry.agent.dialect.mysql;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.RotateEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.TransactionPayloadEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventHeaderV4Deserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.FormatDescriptionEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.NullEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.QueryEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.RotateEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import com.github.shyiko.mysql.binlog.network.ServerException;
import com.mysql.cj.conf.HostInfo;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.jdbc.JdbcConnection;
import dev.rowferry.proto.failure.Failure;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Reads stretches of the binary log, with the account and the TLS settings of a connection. */
final class BinlogStream {
  private static final int CONNECT_MILLIS = 15_000;
  private static final int READ_MILLIS = 600_000;
  private static final int CANNOT_READ_LOG = 1236;
  private static final Set<Integer> DENIED = Set.of(1045, 1227);

  /** The server sends only what it has synced, which it may put off for up to a second. */
  private static final int TRIES = 100;

  private static final Duration PAUSE = Duration.ofMillis(50);

  // The library tells of every connection, on standard error. A logger that nobody holds is reset.
  private static final Logger LIBRARY = Logger.getLogger(BinaryLogClient.class.getPackageName());

  static {
    LIBRARY.setLevel(Level.OFF);
  }

  private final JdbcConnection driver;
  private final Map<String, Long> begun = new HashMap<>();

  BinlogStream(Connection connection) throws SQLException {
    driver = connection.unwrap(JdbcConnection.class);
  }

  /** When the server began a position's file, or 0 if that cannot be read. */
  long begun(BinlogPosition position) throws SQLException {
    if (!begun.containsKey(position.file())) {
      BinlogPosition start = position.startOfFile();
      new Pass(start, start, (at, event) -> {}).run(new HashMap<>(), new HashMap<>());
    }
    return begun.getOrDefault(position.file(), 0L);
  }

  /** Returns why the stretch could not be read, or null if it was. */
  @Nullable String read(
      BinlogPosition from, BinlogPosition to, BinlogChanges changes, SafePosition safe)
      throws SQLException {
    for (int tries = 0; tries < TRIES; tries++) {
      Pass pass =
          new Pass(
              from,
              to,
              (at, event) -> {
                switch (event.getHeader().getEventType()) {
                  case GTID, ANONYMOUS_GTID, GTID_TAGGED -> safe.transactionAt(at);
                  default -> changes.accept(event);
                }
              });
      Map<Long, TableMapEventData> tables = new HashMap<>();
      pass.run(changes.rowDecoders(tables), tables);
      if (pass.doubt != null || pass.isComplete()) {
        return pass.doubt;
      }
      safe.restart();
      pause();
    }
    throw new SQLException("the binary log ended before the place that the server gave", "08S01");
  }

  private static TransactionPayloadEventData emptyPayload() {
    TransactionPayloadEventData payload = new TransactionPayloadEventData();
    payload.setUncompressedEvents(new ArrayList<>());
    return payload;
  }

  private static void pause() throws SQLException {
    try {
      Thread.sleep(PAUSE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException("interrupted", "57014", e);
    }
  }

  private BinaryLogClient client() {
    HostInfo host = driver.getSession().getHostInfo();
    BinaryLogClient client =
        new BinaryLogClient(
            host.getHost(),
            host.getPort(),
            host.getUser(),
            Objects.requireNonNullElse(host.getPassword(), ""));
    Object sslMode = driver.getPropertySet().getEnumProperty(PropertyKey.sslMode).getValue();
    client.setSSLMode(SSLMode.valueOf(sslMode.toString()));
    client.setConnectTimeout(CONNECT_MILLIS);
    client.setSocketFactory(
        () -> {
          Socket socket = new Socket();
          socket.setSoTimeout(READ_MILLIS);
          socket.setTcpNoDelay(true);
          return socket;
        });
    // So the server stops at the log's end, and no replica's id is taken.
    client.setBlocking(false);
    client.setKeepAlive(false);
    return client;
  }

  /** One connection. The library swallows what its listeners throw, so failures are kept here. */
  private final class Pass extends BinaryLogClient.AbstractLifecycleListener
      implements BinaryLogClient.EventListener {
    private final BinaryLogClient client = client();
    private final BinlogPosition to;
    private final BiConsumer<BinlogPosition, Event> events;
    private BinlogPosition at;
    private boolean started;
    private @Nullable String doubt;
    private @Nullable Exception failure;

    Pass(BinlogPosition from, BinlogPosition to, BiConsumer<BinlogPosition, Event> events) {
      at = from;
      this.to = to;
      this.events = events;
    }

    boolean isComplete() {
      return started && at.compareTo(to) >= 0;
    }

    @SuppressWarnings("rawtypes") // The library's constructor takes them so.
    void run(Map<EventType, EventDataDeserializer<?>> rows, Map<Long, TableMapEventData> tables)
        throws SQLException {
      Map<EventType, EventDataDeserializer> decoders = new HashMap<>(rows);
      decoders.put(EventType.FORMAT_DESCRIPTION, new FormatDescriptionEventDataDeserializer());
      decoders.put(EventType.ROTATE, new RotateEventDataDeserializer());
      decoders.put(EventType.TABLE_MAP, new TableMapEventDataDeserializer());
      decoders.put(EventType.QUERY, new QueryEventDataDeserializer());
      // The library would unpack a whole transaction in memory.
      decoders.put(EventType.TRANSACTION_PAYLOAD, skipped -> emptyPayload());
      client.setEventDeserializer(
          new EventDeserializer(
              new EventHeaderV4Deserializer(), new NullEventDataDeserializer(), decoders, tables));
      client.setBinlogFilename(at.file());
      client.setBinlogPosition(at.offset());
      client.registerEventListener(this);
      client.registerLifecycleListener(this);
      try {
        client.connect();
      } catch (IOException e) {
        failure = e;
      }
      if (failure instanceof ServerException refusal) {
        if (refusal.getErrorCode() == CANNOT_READ_LOG) {
          doubt = "the server cannot read its binary log from the saved place";
          return;
        }
        if (DENIED.contains(refusal.getErrorCode())) {
          throw new Failure(
              "Cannot use `capture: binlog`: the user lacks the grant REPLICATION SLAVE",
              "Have a DBA run what `rowferry ddl --source` prints for this job");
        }
      }
      if (failure != null) {
        throw new SQLException(failure.getMessage(), "08S01", failure);
      }
    }

    @Override
    public void onEvent(Event event) {
      EventHeaderV4 header = event.getHeader();
      try {
        events.accept(at, event);
      } catch (RuntimeException e) {
        onEventDeserializationFailure(client, e);
      }
      if (event.getData() instanceof RotateEventData rotation) {
        at = new BinlogPosition(rotation.getBinlogFilename(), rotation.getBinlogPosition());
      } else if (header.getNextPosition() > 0) {
        // Positions have 32 bits here, and one large transaction can take a file past them.
        long step = (header.getNextPosition() - at.offset()) & 0xffff_ffffL;
        at = new BinlogPosition(at.file(), at.offset() + step);
      }
      if (header.getEventType() == EventType.FORMAT_DESCRIPTION) {
        begun.put(at.file(), header.getTimestamp());
        started = true;
      }
      if (Thread.currentThread().isInterrupted()) {
        failure = new IOException("interrupted");
      }
      if (failure != null || (isComplete() && begun.containsKey(at.file()))) {
        stop();
      }
    }

    @Override
    public void onCommunicationFailure(BinaryLogClient ignored, Exception e) {
      failure = e;
    }

    @Override
    public void onEventDeserializationFailure(BinaryLogClient ignored, Exception e) {
      doubt = "the binary log has an event that cannot be read";
      stop();
    }

    private void stop() {
      try {
        // On an interrupted thread the library would leave the connection open.
        boolean interrupted = Thread.interrupted();
        client.disconnect();
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      } catch (IOException e) {
        failure = e;
      }
    }
  }
}
