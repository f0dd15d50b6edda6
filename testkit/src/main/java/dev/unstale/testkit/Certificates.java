package dev.unstale.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.stream.Stream;

/** A throwaway certificate authority, and a certificate from it for localhost and 127.0.0.1. */
public final class Certificates implements AutoCloseable {
  private static final String PASSWORD = "throwaway";
  private static final String STORE = "store.p12";

  private final Scratch folder = Scratch.create("certificates");
  private final KeyStore store;
  private final Path authority;

  private Certificates() {
    generate("-alias authority -dname CN=Throwaway -ext bc:c -ext ku:c=keyCertSign");
    generate(
        "-alias server -dname CN=localhost -ext san=dns:localhost,ip:127.0.0.1 -signer authority");
    store =
        Attempt.get(
            () ->
                KeyStore.getInstance(
                    folder.path().resolve(STORE).toFile(), PASSWORD.toCharArray()));
    authority = folder.write("authority.pem", certificate("authority"));
  }

  public static Certificates create() {
    return new Certificates();
  }

  /** The authority's certificate, in PEM. */
  public Path authority() {
    return authority;
  }

  String serverCertificate() {
    return certificate("server");
  }

  String serverKey() {
    return pem(
        "PRIVATE KEY",
        Attempt.get(() -> store.getKey("server", PASSWORD.toCharArray())).getEncoded());
  }

  @Override
  public void close() {
    folder.close();
  }

  private void generate(String options) {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    String words =
        "-genkeypair -keyalg EC -startdate -1d -validity 30 -keystore %s -storepass %s %s"
            .formatted(STORE, PASSWORD, options);
    var command = Stream.concat(Stream.of(keytool), Stream.of(words.split(" "))).toList();
    Child.start(
            new ProcessBuilder(command).directory(folder.path().toFile()),
            folder.path().resolve("log"))
        .complete("keytool");
  }

  private String certificate(String alias) {
    return pem("CERTIFICATE", Attempt.get(() -> store.getCertificate(alias).getEncoded()));
  }

  private static String pem(String label, byte[] content) {
    String text = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(content);
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, text, label);
  }
}
