package dev.rowferry.proto.enrol;

import com.google.protobuf.ByteString;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;

/**
 * Accepts a server whose certificate the one pinned authority issued for a server. That authority
 * issues such a certificate only to itself, so the host name adds nothing and is not checked, and a
 * controller can be reached through any tunnel or alias.
 */
final class PinnedAuthority extends X509ExtendedTrustManager {

  private final ByteString fingerprint;
  private final Runnable onImpostor;

  PinnedAuthority(ByteString fingerprint, Runnable onImpostor) {
    this.fingerprint = fingerprint;
    this.onImpostor = onImpostor;
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    try {
      if (chain.length != 2
          || !Certificates.sha256(Certificates.encode(chain[1])).equals(fingerprint)) {
        throw new CertificateException("another authority");
      }
      // This also requires the server-authentication usage, which members' certificates lack.
      Certificates.trusting(chain[1]).checkServerTrusted(chain, authType);
    } catch (CertificateException e) {
      onImpostor.run();
      throw e;
    }
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
      throws CertificateException {
    checkServerTrusted(chain, authType);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
      throws CertificateException {
    checkServerTrusted(chain, authType);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    throw new CertificateException("only servers are checked here");
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
      throws CertificateException {
    checkClientTrusted(chain, authType);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
      throws CertificateException {
    checkClientTrusted(chain, authType);
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }
}
