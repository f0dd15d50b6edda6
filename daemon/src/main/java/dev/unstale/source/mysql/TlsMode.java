package dev.unstale.source.mysql;

import dev.unstale.source.debezium.BinlogReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.tls.MariaDbX509TrustingManager;

/** How connections use TLS, in libpq's words so that every database's URL reads alike. */
final class TlsMode {
  static final String MODE = "sslmode";
  static final String AUTHORITY = "sslrootcert";

  private static final List<String> MODES =
      List.of("disable", "prefer", "require", "verify-ca", "verify-full");

  private final String mode;
  private final @Nullable String authority;

  TlsMode(Map<String, String> parameters) {
    this.mode = parameters.getOrDefault(MODE, "prefer");
    this.authority = parameters.get(AUTHORITY);
    if (!MODES.contains(mode)) {
      throw new IllegalArgumentException(
          "the URL's sslmode must be one of " + String.join(", ", MODES));
    }
    if (authority != null && !Files.isReadable(Path.of(authority))) {
      throw new IllegalArgumentException("cannot read the URL's sslrootcert, " + authority);
    }
  }

  boolean isOn() {
    return !mode.equals("disable");
  }

  boolean isOptional() {
    return mode.equals("prefer");
  }

  private boolean verifies() {
    return mode.startsWith("verify");
  }

  void configure(Properties driver) {
    driver.setProperty("sslMode", verifies() ? mode : "trust");
    if (authority != null) {
      driver.setProperty("serverSslCert", authority);
    }
  }

  BinlogReader.Tls forBinlog(String host) {
    return plain -> {
      try {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(
            null,
            verifies() ? trusted() : new TrustManager[] {new MariaDbX509TrustingManager()},
            null);
        SSLSocket socket =
            (SSLSocket) context.getSocketFactory().createSocket(plain, host, plain.getPort(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm(mode.equals("verify-full") ? "HTTPS" : null);
        socket.setSSLParameters(parameters);
        return socket;
      } catch (GeneralSecurityException | IOException e) {
        throw new SocketException("TLS failed: " + e.getMessage());
      }
    };
  }

  private TrustManager[] trusted() throws GeneralSecurityException, IOException {
    KeyStore store = null;
    if (authority != null) {
      store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      try (InputStream pem = Files.newInputStream(Path.of(authority))) {
        for (Certificate certificate :
            CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
          store.setCertificateEntry("authority" + store.size(), certificate);
        }
      }
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }
}
