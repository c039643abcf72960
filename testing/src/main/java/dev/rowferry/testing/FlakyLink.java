package dev.rowferry.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** A loopback port that relays to a server, and breaks when told to. */
public final class FlakyLink implements AutoCloseable {
  /** Which way bytes are counted. */
  public enum Direction {
    TO_SERVER,
    FROM_SERVER
  }

  /** What follows a break. */
  public enum Outage {
    /** New connections work. */
    BRIEF,
    /** Nothing works until {@link #mend}. */
    LASTING
  }

  private final ServerSocket listener;
  private final URI server;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final AtomicLong bytesLeft = new AtomicLong(Long.MAX_VALUE);
  private volatile Direction counted = Direction.TO_SERVER;
  private volatile Outage outage = Outage.BRIEF;
  private volatile boolean down;
  private volatile boolean broke;

  public FlakyLink(URI server) throws IOException {
    this.server = server;
    listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    daemon(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  public void breakAfter(long bytes, Direction direction, Outage kind) {
    counted = direction;
    outage = kind;
    broke = false;
    bytesLeft.set(bytes);
  }

  public boolean broke() {
    return broke;
  }

  public void mend() {
    down = false;
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Socket client = listener.accept();
        if (down) {
          client.close();
          continue;
        }
        Socket upstream = new Socket(server.getHost(), server.getPort());
        daemon(() -> relay(client, upstream, Direction.TO_SERVER));
        daemon(() -> relay(upstream, client, Direction.FROM_SERVER));
      } catch (IOException e) {
        // Closed, or the server is away, which the client sees for itself.
      }
    }
  }

  private void relay(Socket from, Socket to, Direction direction) {
    sockets.add(from);
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[16 << 10];
      for (int count; (count = from.getInputStream().read(buffer)) > 0 && !down; ) {
        if (direction == counted && bytesLeft.addAndGet(-count) < 0) {
          bytesLeft.set(Long.MAX_VALUE);
          down = outage == Outage.LASTING;
          broke = true;
          return;
        }
        to.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException e) {
      // The other direction has closed both sockets.
    } finally {
      sockets.remove(from);
    }
  }

  private static void daemon(Runnable work) {
    Thread thread = new Thread(work, "flaky-link");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
