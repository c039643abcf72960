package dev.rowferry.cli.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.proto.enrol.Address;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP proxy that tunnels to one loopback port, wants a password, and can be cut. */
final class TunnelProxy implements AutoCloseable {
  private static final String LOGIN = "ann:p@ss";

  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final Address target;
  private volatile boolean cut;

  TunnelProxy(String target) throws IOException {
    this.target = Address.parse(target);
    inBackground(
        () -> {
          while (true) {
            Socket client = server.accept();
            sockets.add(client);
            inBackground(() -> tunnel(client));
          }
        });
  }

  String url() {
    return "http://ann:p%40ss@127.0.0.1:" + server.getLocalPort();
  }

  private void tunnel(Socket client) throws IOException {
    try (client) {
      List<String> head =
          new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
              .lines()
              .takeWhile(line -> !line.isEmpty())
              .toList();
      if (cut
          || !head.contains("CONNECT " + target + " HTTP/1.1")
          || head.stream()
              .noneMatch(
                  line ->
                      line.endsWith(Base64.getEncoder().encodeToString(LOGIN.getBytes(UTF_8))))) {
        return;
      }
      try (Socket far = new Socket(InetAddress.getLoopbackAddress(), target.port())) {
        client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
        inBackground(
            () -> {
              try (client) {
                far.getInputStream().transferTo(client.getOutputStream());
              }
            });
        client.getInputStream().transferTo(far.getOutputStream());
      }
    }
  }

  private interface Step {
    void run() throws IOException;
  }

  private void inBackground(Step step) {
    threads.execute(
        () -> {
          try {
            step.run();
          } catch (IOException | UncheckedIOException e) {
            // A socket was closed, which is how each step ends.
          }
        });
  }

  void cut() throws IOException {
    cut = true;
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  void mend() {
    cut = false;
  }

  @Override
  public void close() throws IOException {
    server.close();
    cut();
    threads.shutdown();
  }
}
